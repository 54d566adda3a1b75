/**
 * What the gadget asks of the wiki. It only ever reads.
 */
'use strict';

const once = require('./once.js');

const api = new mw.Api({ parameters: { formatversion: 2 } });
const BATCH = 50;
const CONTENT = { prop: 'revisions', rvprop: 'content', rvslots: 'main' };

const query = (...parameters) =>
	Promise.resolve(api.get(Object.assign({}, ...parameters))).then((reply) => reply.query);
const contentOf = (page) => (page.revisions ? page.revisions[0].slots.main.content || '' : '');

/** The wikitext of a revision, or of one of its sections. Revision 0 is a page that does not exist yet. */
const readRevision = once((revision, section) =>
	revision
		? query(CONTENT, { revids: revision, rvsection: section }).then(({ pages }) => contentOf(pages[0]))
		: Promise.resolve('')
);

/** @return {Promise<Map<number, {title: string, wikitext: string}>>} Those of these revisions that are an article's */
function readArticles(revisions) {
	if (!revisions.length) {
		return Promise.resolve(new Map());
	}
	return query(CONTENT, { rvprop: 'ids|content', revids: Array.from(new Set(revisions)).slice(0, BATCH) }).then(
		({ pages }) => {
			const found = new Map();
			for (const page of (pages || []).filter(({ ns }) => ns === 0)) {
				page.revisions.forEach(({ revid, slots }) =>
					found.set(revid, { title: page.title, wikitext: slots.main.content || '' })
				);
			}
			return found;
		}
	);
}

/** @return {Promise<Map<string, string>>} The wikitext before each page's first heading */
function readLeads(titles) {
	if (!titles.length) {
		return Promise.resolve(new Map());
	}
	return query(CONTENT, { titles: titles.slice(0, BATCH), rvsection: 0 }).then(
		({ pages }) => new Map((pages || []).map((page) => [page.title, contentOf(page)]))
	);
}

/** The HTML of a `page` or an `oldid`; empty if there is no such page. */
function renderPage(which) {
	// With the wiki's own code for a variant, the text is not converted to the reader's script.
	const how = { action: 'parse', prop: 'text', disablelimitreport: true, variant: mw.config.get('wgContentLanguage') };
	return Promise.resolve(api.get(Object.assign(how, which))).then(
		(reply) => reply.parse.text,
		(code) => (code === 'missingtitle' ? '' : Promise.reject(code))
	);
}

/**
 * The newest revision that holds `text`, going no further back than the first edit whose summary starts with `summary`.
 * Only the last 500 edits count, or a famous article's talk page would take hundreds of requests.
 */
function findLastRevision(title, summary, text) {
	const history = { titles: title, prop: 'revisions' };
	function search(parameters) {
		return Promise.resolve(api.get(Object.assign({}, history, parameters))).then((reply) => {
			const found = reply.query.pages[0].revisions.find((revision) =>
				contentOf({ revisions: [revision] }).includes(text)
			);
			return found ? found.revid : reply.continue && search(Object.assign(parameters, reply.continue));
		});
	}
	return query(history, { rvprop: 'ids|comment', rvlimit: 500 }).then(({ pages }) => {
		const first = (pages[0].revisions || []).filter(({ comment }) => (comment || '').startsWith(summary)).pop();
		return first && search({ rvprop: 'ids|content', rvslots: 'main', rvendid: first.revid, rvlimit: 10 });
	});
}

/**
 * Only the wiki knows that "fr:Paris" is not one of its own pages, and which titles redirect to one.
 *
 * @return {Promise<Map<string, string[]>>} For each title that is local, itself and its redirects
 */
function lookUpNames(titles) {
	const batches = [];
	for (let start = 0; start < titles.length; start += BATCH) {
		batches.push(
			query({ titles: titles.slice(start, start + BATCH), prop: 'redirects', rdnamespace: 0, rdlimit: 'max' })
		);
	}
	return Promise.all(batches).then(
		(replies) =>
			new Map(
				[]
					.concat(...replies.map((reply) => reply.pages || []))
					.filter((page) => page.ns === 0)
					.map((page) => [page.title, [page].concat(page.redirects || []).map(({ title }) => title)])
			)
	);
}

/** The text of a page that few edits change, which the browser may keep for some minutes. Empty if there is none. */
function readSetting(title) {
	return query(CONTENT, { titles: title, maxage: 300, smaxage: 300, uselang: 'content' }).then(({ pages }) =>
		contentOf(pages[0])
	);
}

module.exports = { findLastRevision, lookUpNames, readArticles, readLeads, readSetting, readRevision, renderPage };
