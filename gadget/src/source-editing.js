/**
 * Edits wikitext for the two source editors. Each edit is one replacement, and so one step of undo.
 */
'use strict';

const { linkedTitle } = require('./fields.js');
const { withItem } = require('./page.js');
const { findReferences, newName, sourceKey } = require('./references.js');
const { readRevision } = require('./wiki.js');
const { readWikitext } = require('./wikitext.js');

/** The saved text on either side of the section that is being edited. */
function readSurroundings(revision, section) {
	if (section === null) {
		return Promise.resolve(['', '']);
	}
	if (section === 'new') {
		return readRevision(revision).then((whole) => [whole + '\n\n', '']);
	}
	return Promise.all([readRevision(revision), readRevision(revision, section)]).then(([whole, part]) => {
		const start = ('\n' + whole + '\n').indexOf('\n' + part + '\n');
		return start < 0
			? ['', '\n\n' + whole]
			: [whole.slice(0, start), '\n\n' + whole.slice(start + part.length).replace(/^\n+/, '')];
	});
}

function linkMarkup(target, label, trail) {
	const stem = label.slice(0, label.length - trail.length);
	const isName = linkedTitle(stem) === target && !/^[\s:]|#|\s$/.test(stem);
	return isName ? '[[' + stem + ']]' + trail : '[[' + target + '|' + label + ']]';
}

function headingMarkup({ blocks, prose }, name, level) {
	const model = blocks.find((block) => block.kind === 'heading');
	const space = model && /^=+[^= ]/.test(prose.slice(model.start, model.end)) ? '' : ' ';
	return '='.repeat(level) + space + name + space + '='.repeat(level);
}

/**
 * @param {Object} field One editor's text: `revision`, `section`, `getText()`, `getSelection()`, and
 *  `replace( start, end, text )`
 * @return {Object} The part of an editor's adapter that reads and changes the page
 */
function sourceEditing(field) {
	let before = '';
	let after = '';
	const wholeText = () => before + field.getText() + after;

	/** Returns the cursor, as an offset in the field: at the end of the new text, or so far `back` from there. */
	function replace(start, end, text, back = 0) {
		field.replace(start - before.length, end - before.length, text);
		return start - before.length + text.length - back;
	}

	function insertLines(page, slot, lines, gap) {
		const [previous, next] = [page.blocks[slot - 1], page.blocks[slot]];
		const hasNext = next && next.start < page.to;
		if (!previous || previous.end <= page.from) {
			const start = hasNext ? next.start : page.from;
			return replace(start, start, lines + (hasNext ? '\n\n' : ''), hasNext ? 2 : 0);
		}
		if (hasNext && !next.gap.includes('\n')) {
			return replace(previous.end, next.start, gap + lines + '\n', 1);
		}
		// Spare blank lines stay above a new section, as does the line that an empty section has for its text.
		const breaks = /^\n*/.exec(wholeText().slice(previous.end, page.to))[0].length;
		const spare = Math.max(hasNext ? breaks - 2 : 0, previous.isWaiting && breaks ? 1 : 0);
		const offset = previous.end + (gap === '\n\n' ? spare : 0);
		return replace(offset, offset, gap + lines);
	}

	/** The tag that cites this. A reference that the page has is called by its name, and is given one if it has none. */
	function referenceTag(body, place) {
		const whole = wholeText();
		const isEditable = ({ start }) => start >= before.length && start < whole.length - after.length;
		const same = findReferences(whole).find(
			(own) => own.body && (own.name || isEditable(own)) && sourceKey(own.body) === sourceKey(body)
		);
		if (same && !same.name) {
			same.name = newName(same.body, whole);
			// One replacement for both would leave all that lies between them selected after undo.
			const [offset, attribute] = [same.start + '<ref'.length, ' name="' + same.name + '"'];
			replace(offset, offset, attribute);
			place.start += offset < place.start ? attribute.length : 0;
		}
		return same ? '<ref name="' + same.name + '" />' : '<ref>' + body + '</ref>';
	}

	function insertPassage(place, { sentence, references }) {
		const [left, right] = place.spaces;
		const tags = references.map((body) => referenceTag(body, place));
		return replace(place.start, place.start, left + sentence + tags.join('') + right, right.length);
	}

	return {
		insertPassage,
		convert: (sentence, references) => Promise.resolve({ sentence, references }),
		revision: field.revision,
		state: wholeText,
		prepare: () =>
			readSurroundings(field.revision, field.section).then((sides) => {
				[before, after] = sides;
			}),
		prefetch() {},
		readDraft: () => Promise.resolve(wholeText()),

		readPage() {
			const wikitext = wholeText();
			const page = Object.assign(readWikitext(wikitext), { from: before.length, to: wikitext.length - after.length });
			// The wiki puts one blank line after the section that was edited, however that ends.
			Object.assign(page.blocks.find((block) => block.start >= page.to) || {}, { gap: '\n\n' });
			return page;
		},

		selection() {
			const [start, end] = field.getSelection().map((offset) => offset + before.length);
			return { start, end };
		},

		addHeading: (page, slot, name, level) => insertLines(page, slot, headingMarkup(page, name, level) + '\n', '\n\n'),

		addListItem(page, slot, target, heading, level) {
			const item = '* [[' + target + ']]';
			if (heading) {
				return insertLines(page, slot, headingMarkup(page, heading, level) + '\n' + item, '\n\n');
			}
			const { start, end, hasItems } = page.blocks[slot - 1];
			if (!hasItems) {
				return insertLines(page, slot, item, '\n');
			}
			const content = wholeText().slice(start, wholeText().lastIndexOf('}}', end - 2));
			const text = withItem(content, item);
			return replace(start, start + content.length, text, text.length - text.lastIndexOf(item) - item.length);
		},

		linkText: ({ start, end }, target, trail) =>
			replace(start, end, linkMarkup(target, wholeText().slice(start, end), trail)),

		insertLink: ({ start, spaces: [left, right] }, target) =>
			replace(start, start, left + '[[' + target + ']]' + right, right.length),

		removeHeading({ blocks, from, to }, slot, gap) {
			const [previous, next] = [blocks[slot - 1], blocks[slot + 1]];
			const [hasPrevious, hasNext] = [previous && previous.end > from, next && next.start < to];
			const needsLine = hasPrevious && previous.kind === 'heading' && !gap.includes('\n');
			const between = hasPrevious && hasNext ? gap : '';
			replace(hasPrevious ? previous.end : blocks[slot].start, hasNext ? next.start : to, needsLine ? '\n' : between);
		}
	};
}

module.exports = sourceEditing;
