<?php
// The settings of every sandbox wiki. sandbox.py names the wiki's own folder in the environment.
// Nothing here calls another host.

$sandbox = getenv( 'STUBWISE_SANDBOX' );
$ownSettings = file_get_contents( "$sandbox/settings.php" );

$wgSitename = 'Sandbox';
$wgServer = 'http://127.0.0.1:' . ( $_SERVER['SERVER_PORT'] ?? 80 );
$wgScriptPath = $wgResourceBasePath = '';
$wgSecretKey = str_repeat( 'throwaway', 8 );
$wgEnableEmail = $wgPingback = $wgUseInstantCommons = false;
$wgUploadDirectory = "$sandbox/images";
$wgDiff3 = '/usr/bin/diff3';
$wgShowExceptionDetails = true;
$wgDebugLogGroups = array_fill_keys( [ 'exception', 'error', 'fatal', 'http' ], "$sandbox/error.log" );

// Sessions and jobs have files of their own, since SQLite lets one connection write at a time.
$wgDBtype = 'sqlite';
$wgDBname = 'wiki';
$wgSQLiteDataDir = "$sandbox/data";
$sqlite = [ 'type' => 'sqlite', 'dbDirectory' => $wgSQLiteDataDir, 'variables' => [ 'synchronous' => 'OFF' ] ];
$sideFile = $sqlite + [ 'tablePrefix' => '', 'trxMode' => 'IMMEDIATE', 'flags' => 0 ];
$wgDBservers = [ $sqlite + [ 'dbname' => 'wiki', 'host' => '', 'user' => '', 'password' => '', 'load' => 1 ] ];
$wgObjectCaches[CACHE_DB] = [ 'class' => SqlBagOStuff::class, 'server' => $sideFile + [ 'dbname' => 'wikicache' ] ];
$wgJobTypeConf['default'] = [ 'class' => 'JobQueueDB', 'server' => $sideFile + [ 'dbname' => 'wiki_jobqueue' ] ];
$wgMainCacheType = $wgParserCacheType = CACHE_NONE;
$wgSessionCacheType = CACHE_DB;

// Compiling the interface messages takes seconds, so wikis with the same extensions share the result.
preg_match_all( '/wfLoad[^;]*/', $ownSettings, $loaded );
$wgLocalisationCacheConf['store'] = 'files';
$wgLocalisationCacheConf['storeDirectory'] = getenv( 'STUBWISE_SANDBOX_CACHE' ) . '/messages-' .
	md5( implode( $loaded[0] ) );
$wgCacheDirectory = "$sandbox/cache";

// So does minifying scripts and compiling styles. Those results are named by a hash of their source, so all wikis share
// them as files. Nothing else is kept, since tests and maintenance scripts change a wiki behind its server's back.
$wgObjectCaches[CACHE_ACCEL] = [ 'factory' => static fn () => new class() extends Wikimedia\ObjectCache\HashBagOStuff {
	private function path( $key ) {
		return str_starts_with( $key, 'global:resourceloader-' )
			? getenv( 'STUBWISE_SANDBOX_CACHE' ) . '/compiled-' . md5( $key ) : '';
	}

	protected function doGet( $key, $flags = 0, &$casToken = null ) {
		$path = $this->path( $key );
		return is_file( $path ) ? unserialize( file_get_contents( $path ) ) : false;
	}

	protected function doSet( $key, $value, $exptime = 0, $flags = 0 ) {
		$path = $this->path( $key );
		$draft = "$path." . getmypid();
		return !$path || ( file_put_contents( $draft, serialize( $value ) ) && rename( $draft, $path ) );
	}
} ];

// By the time an edit is answered, its links and categories are recorded.
$wgForceDeferredUpdatesPreSend = true;
$wgJobRunRate = 0;
$wgRateLimits = $wgPasswordAttemptThrottle = [];
$wgPasswordConfig['pbkdf2']['cost'] = '1';

wfLoadSkins( [ 'Vector', 'MinervaNeue' ] );
$wgDefaultSkin = 'vector-2022';
$wgVectorResponsive = true;
wfLoadExtensions( [
	'AbuseFilter', 'Cite', 'ConfirmEdit', 'Gadgets', 'ParserFunctions', 'SpamBlacklist', 'VisualEditor', 'WikiEditor',
] );
if ( is_dir( "$IP/extensions/CodeMirror" ) ) {
	wfLoadExtension( 'CodeMirror' );
	$wgCodeMirrorV6 = true;
}
$wgBlacklistSettings = [ 'spam' => [ 'files' => [] ], 'email' => [ 'files' => [] ] ];
$wgCaptchaTriggers = array_fill_keys(
	[ 'edit', 'create', 'sendemail', 'addurl', 'createaccount', 'badlogin', 'badloginperuser' ], false
);
$wgVisualEditorEnableWikitext = true;
$wgVisualEditorShowBetaWelcome = false;
$wgAllowUserJs = $wgAllowUserCss = true;

// Not `require`: OPcache would miss a change that is made while the wiki runs.
eval( $ownSettings );
