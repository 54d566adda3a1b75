/**
 * Footnotes in wikitext: finding them, and telling whether two cite the same thing.
 */
'use strict';

const REF = /<!--[^]*?(?:-->|$)|<nowiki>[^]*?<\/nowiki>|<ref(\s[^<>]*?)?(?:\/>|>([^]*?)<\/ref\s*>)/gi;
const ADDRESS = /https?:\/\/([^\s[\]<>{}|"]+)/;
const PAGES = /(?:\|\s*(?:pages?|pp?|at)\s*=|\bpp?\.)\s*(\d[\d–-]*)/g;

const withoutComments = (wikitext) => wikitext.replace(/<!--[^]*?(?:-->|$)/g, '');

function attribute(attributes, name) {
	const found = new RegExp('\\b' + name + '\\s*=\\s*(?:"([^"]*)"|\'([^\']*)\'|(\\S+))', 'i').exec(attributes || '');
	return found ? found.slice(1).join('').trim() : '';
}

/** @return {{start: number, name: string, body: string}[]} Each <ref>, but for notes in a group of their own */
function findReferences(wikitext) {
	const found = [];
	wikitext.replace(REF, (tag, attributes, body, start) => {
		if (/^<ref/i.test(tag) && !attribute(attributes, 'group')) {
			found.push({ start, name: attribute(attributes, 'name'), body: withoutComments(body || '').trim() });
		}
	});
	return found;
}

/** Equal for references to the same address and pages, and else for those with the same words. */
function sourceKey(body) {
	const [, address] = ADDRESS.exec(body) || [];
	const pages = (body.match(PAGES) || []).map((found) => found.replace(/^\D+/, ''));
	return address ? [address.replace(/[/.,]+$/, ''), ...pages].join(' ') : body.replace(/\s+/g, '');
}

/** A name that the page does not use yet: the cited site, or else the first long word. */
function newName(body, wikitext) {
	const [, address] = ADDRESS.exec(body) || [];
	const words = body.replace(/\{\{[^|]*|\|[^=|]*=/g, ' ');
	const [stem] = /[^\s/:"'<>[\]{}|=&#,;]{3,30}/.exec(address ? address.replace(/^www\./, '') : words) || ['source'];
	// Cite refuses a name that is a number.
	let name = /^\d+$/.test(stem) ? 'source' + stem : stem;
	const names = wikitext.match(/<ref\s[^<>]*/gi) || [];
	const isTaken = (wanted) => names.some((tag) => attribute(tag, 'name') === wanted);
	for (let number = 2; isTaken(name); number++) {
		name = stem + '-' + number;
	}
	return name;
}

const withReferences = (sentence, bodies) => sentence + bodies.map((body) => '<ref>' + body + '</ref>').join('');

module.exports = { findReferences, newName, sourceKey, withReferences, withoutComments };
