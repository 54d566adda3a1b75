/**
 * The toolbar button, in WikiEditor and VisualEditor. This file alone loads while a page is read.
 */
(function () {
	'use strict';

	// For a user script, `stubwise install-gadget --user` puts { home, files, dependencies } here.
	const USER_SCRIPT = null;
	const MODULE = 'ext.gadget.stubwise-panel';
	const NAME = 'Stubwise';
	const NO_ARTICLES = ['file', 'mediawiki', 'template', 'category'];

	const namespace = mw.config.get('wgNamespaceNumber');
	if (
		namespace < 0 ||
		namespace % 2 ||
		NO_ARTICLES.some((name) => mw.config.get('wgNamespaceIds')[name] === namespace) ||
		mw.config.get('wgPageContentModel') !== 'wikitext' ||
		mw.config.get('stubwiseButton') // Someone may have both the gadget and the user script.
	) {
		return;
	}
	mw.config.set('stubwiseButton', true);

	// ResourceLoader gives user scripts no require(). Only its owner can edit such a script's pages.
	function loadUserScript() {
		const { home, files, dependencies } = USER_SCRIPT;
		const query = { prop: 'revisions', rvprop: 'content', rvslots: 'main', formatversion: 2 };
		const reply = mw.loader
			.using('mediawiki.api')
			.then(() => new mw.Api().post(Object.assign({ titles: files.map((file) => home + file) }, query)));
		return Promise.all([reply, mw.loader.using(dependencies)]).then(
			([
				{
					query: { pages }
				}
			]) => {
				const modules = new Map();
				const read = (file) =>
					pages.find((page) => page.title.endsWith('/stubwise/' + file)).revisions[0].slots.main.content;
				function run(file) {
					if (file.endsWith('.json')) {
						return JSON.parse(read(file));
					}
					if (!modules.has(file)) {
						modules.set(file, { exports: {} });
						// eslint-disable-next-line no-new-func
						new Function('require', 'module', read(file))((path) => run(path.slice(2)), modules.get(file));
					}
					return modules.get(file).exports;
				}
				mw.loader.addStyleTag(read('panel.css'));
				return run('main.js');
			}
		);
	}

	let loading = null;
	let editor = null;

	function loadPanel() {
		const load = () => (USER_SCRIPT ? loadUserScript() : mw.loader.using(MODULE).then((require) => require(MODULE)));
		loading =
			loading ||
			Promise.resolve(load()).catch((error) => {
				loading = null;
				throw error;
			});
		return loading;
	}

	function toggle() {
		loadPanel().then(
			(main) => main.toggle(editor),
			(error) => {
				mw.log.error(error);
				// The gadget's own messages are among what could not be loaded.
				mw.notify(mw.msg('api-clientside-error-noconnect'), { title: NAME, type: 'error' });
			}
		);
	}

	// The panel's code is fetched beside the editor's own, so that the first click does not wait for it.
	const preload = () => loadPanel().catch(mw.log.warn);
	mw.hook('wikipage.editform').add(preload);

	function follow(next) {
		editor = next;
		if (editor || loading) {
			loadPanel().then((main) => main.follow(editor), mw.log.warn);
		}
	}

	let hasButton = false;

	function addButton($textarea) {
		if (hasButton || $textarea.attr('id') !== 'wpTextbox1' || $textarea.prop('readOnly')) {
			return;
		}
		hasButton = true;
		mw.loader.load('oojs-ui.styles.icons-interactions');
		$textarea.wikiEditor('addToToolbar', {
			section: 'main',
			group: 'insert',
			tools: {
				stubwise: { type: 'button', label: NAME, oouiIcon: 'lightbulb', action: { type: 'callback', execute: toggle } }
			}
		});
		follow({ $textarea });
	}

	// MediaWiki 1.43 fires only the second, which later versions deprecate.
	mw.hook('ext.WikiEditor.toolbar.ready').add(addButton);
	mw.hook('wikiEditor.toolbarReady').add(addButton);

	function registerTool() {
		if (ve.ui.toolFactory.lookup('stubwise')) {
			return;
		}
		const command = new ve.ui.Command('stubwise');
		command.execute = () => {
			toggle();
			return true;
		};
		ve.ui.commandRegistry.register(command);

		function Tool() {
			Tool.super.apply(this, arguments);
		}
		OO.inheritClass(Tool, ve.ui.Tool);
		Object.assign(Tool.static, {
			name: 'stubwise',
			commandName: 'stubwise',
			title: NAME,
			icon: 'lightbulb',
			// A group of the toolbar's own shows a tool even if it comes late, as a user script's may.
			group: 'notices',
			autoAddToCatchall: false
		});
		ve.ui.toolFactory.register(Tool);
	}

	mw.hook('ve.loadModules').add((addPlugin) => {
		const ready = mw.loader.using(['ext.visualEditor.core', 'oojs-ui.styles.icons-interactions']).then(registerTool);
		addPlugin(() => ready);
		preload();
	});
	mw.hook('ve.activationComplete').add(() => follow({ target: ve.init.target }));
	mw.hook('ve.deactivationComplete').add(() => follow(null));
})();
