/**
 * What the browser remembers about this page. A record that cannot be read counts as none.
 */
'use strict';

// Seconds for which an errand waits for its page to be opened.
const ERRAND_LIFE = 600;

function slot(store, name, version, page = mw.config.get('wgPageName')) {
	const key = ['stubwise-' + name, mw.config.get('wgWikiID'), page.replace(/ /g, '_')].join(':');
	return {
		read() {
			const record = store.getObject(key);
			return record && record.version === version ? record : null;
		},
		write: (record, life) =>
			record ? store.setObject(key, Object.assign({ version }, record), life) : store.remove(key),
		take() {
			const record = this.read();
			store.remove(key);
			return record;
		}
	};
}

const dismissed = slot(mw.storage, 'dismissed', 1);
const additions = slot(mw.storage.session, 'additions', 1);
const previewed = slot(mw.storage.session, 'previewed', 1);
const left = slot(mw.storage.session, 'left', 1);
const ofRevision = (record, revision) => (record && record.revision === revision ? record : null);

module.exports = {
	readDismissed: () => dismissed.read() || {},
	writeDismissed: dismissed.write,
	readAdditions: (revision) => ofRevision(additions.read(), revision),
	writeAdditions: additions.write,

	/** The state of the editor when it was sent for a preview or a switch. It can be taken once. */
	takePreviewed: (revision) => ofRevision(previewed.take(), revision),
	writePreviewed: previewed.write,

	/** The same, when its page was left. */
	takeLeft: (revision) => ofRevision(left.take(), revision),
	writeLeft: left.write,

	/** A link that the editor has set out, from another page's panel, to make in this page. It can be taken once. */
	takeErrand: () => slot(mw.storage, 'errand', 1).take(),
	writeErrand: (page, errand) => slot(mw.storage, 'errand', 1, page).write(errand, ERRAND_LIFE)
};
