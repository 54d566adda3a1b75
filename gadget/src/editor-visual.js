/**
 * VisualEditor's visual mode.
 */
'use strict';

const { isSpaced, withItem } = require('./page.js');
const { revisionOf, step, veEditor } = require('./ve-target.js');
const { descendants, isList, listInTemplate, readVisualPage } = require('./visual-page.js');
const { convert, insertConverted } = require('./visual-references.js');
const { readRevision } = require('./wiki.js');

const wrap = (element, content) => [element, ...content, { type: '/' + element.type }];
const headingData = (name, level) => wrap({ type: 'mwHeading', attributes: { level } }, name.split(''));
const linkTo = (title) => ve.dm.MWInternalLinkAnnotation.static.newFromTitle(mw.Title.newFromText(title));

/** Just before the slot's block, and so after any empty paragraph that is waiting for text. */
const offsetOf = ({ blocks, to }, slot) => (slot < blocks.length ? Math.min(blocks[slot].start, to) : to);

const areNeighbours = (first, second) => first.end === second.start;

/** The editor writes the white space between two nodes only if both have it. */
function setGap(previous, next, gap) {
	for (const [{ node }, side] of [
		[previous, 3],
		[next, 0]
	]) {
		const whitespace = (ve.getProp(node.element, 'internal', 'whitespace') || []).slice();
		whitespace[side] = gap;
		ve.setProp(node.element, 'internal', 'whitespace', whitespace);
	}
}

/** Without this, a stub tag or a comment would end up on the line of a new paragraph or heading next to it. */
function keepLines({ blocks }) {
	blocks.slice(1).forEach((block, slot) => {
		const previous = blocks[slot];
		if (
			!block.isTail &&
			block.gap &&
			areNeighbours(previous, block) &&
			!ve.getProp(previous.node.element, 'internal', 'whitespace', 3)
		) {
			setGap(previous, block, block.gap);
		}
	});
}

function visualEditor(target) {
	const model = target.getSurface().getModel();
	const doc = model.getDocument();
	const revision = revisionOf(target);
	const fragment = (start, end = start) => model.getLinearFragment(new ve.Range(start, end), true);
	const linkData = (title) => title.split('').map((character) => [character, [doc.getStore().hash(linkTo(title))]]);

	/** Returns the cursor, which is so far `back` from the end of the data. */
	function insert(offset, data, back) {
		step(model, () => fragment(offset).insertContent(data));
		return offset + data.length - back;
	}

	function insertBlocks(page, slot, data, back) {
		const next = page.blocks[slot];
		if (!next || !next.isTail) {
			return insert(offsetOf(page, slot), data, back);
		}
		// The editor splits the paragraph, which puts its closing element before the data.
		const { end } = page.blocks[slot - 1];
		step(model, () => fragment(end, next.start).removeContent().insertContent(data));
		return end + 1 + data.length - back;
	}

	function addToTemplate({ node, end }, item) {
		const data = ve.copy(node.getAttribute('mw'));
		const [holder, key] = listInTemplate(data.parts);
		holder[key] = withItem(holder[key], item);
		step(model, () => fragment(node.getOuterRange().start, end).changeAttributes({ mw: data }));
		return undefined;
	}

	return veEditor(target, {
		revision,
		query: { veaction: 'edit' },
		state: () => doc.getCompleteHistoryLength(),
		prepare: () => Promise.resolve(),
		readPage: () => readVisualPage(doc),
		finish: () => keepLines(readVisualPage(doc)),
		selection: () => (model.getSelection() instanceof ve.dm.LinearSelection ? model.getSelection().getRange() : null),

		// The wiki takes far longer to turn the document into wikitext than to give the saved text.
		prefetch: () => readRevision(revision),
		readDraft: () =>
			target.fromEditedState || model.hasBeenModified()
				? Promise.resolve(target.getWikitextFragment(doc, !!revision))
				: readRevision(revision),

		addHeading: (page, slot, name, level) =>
			insertBlocks(page, slot, headingData(name, level).concat(wrap({ type: 'paragraph' }, [])), 1),

		addListItem(page, slot, title, heading, level) {
			const paragraph = { type: 'paragraph', internal: { generated: 'wrapper' } };
			const item = wrap({ type: 'listItem' }, wrap(paragraph, linkData(title)));
			const list = wrap({ type: 'list', attributes: { style: 'bullet' } }, item);
			if (heading) {
				return insertBlocks(page, slot, headingData(heading, level).concat(list), 3);
			}
			const previous = page.blocks[slot - 1];
			if (previous.hasItems) {
				return addToTemplate(previous, '* [[' + title + ']]');
			}
			const own = descendants(previous.node).find(isList);
			return own ? insert(own.getRange().end, item, 2) : insert(previous.end, list, 3);
		},

		linkText({ start, end }, title) {
			step(model, () => fragment(start, end).annotateContent('set', linkTo(title)));
			return end;
		},

		insertLink({ start, spaces: [left, right] }, title) {
			const place = step(model, () => fragment(start).insertContent([...left, ...linkData(title), ...right]));
			// Between two blocks, the editor wraps the link in a new paragraph.
			return doc.data.getNearestContentOffset(place.getSelection().getRange().end - right.length, -1);
		},

		convert: (sentence, references) => convert(target, sentence, references),

		insertPassage: ({ start, spaces: [left, right] }, converted) =>
			step(model, () => {
				if (left + right) {
					fragment(start).insertContent([...left, ...right]);
				}
				return insertConverted(model, start + left.length, converted);
			}),

		removeHeading(page, slot, gap) {
			const [previous, heading, next] = [-1, 0, 1].map((offset) => page.blocks[slot + offset]);
			const isParagraph = (block) => block && block.node.type === 'paragraph' && !block.isTail;
			step(model, () => {
				if (isParagraph(previous) && isParagraph(next) && next.kind !== 'text' && !isSpaced({ gap })) {
					// The heading had split a paragraph from the stub tag at its end.
					fragment(previous.end - 1, next.start + 1)
						.removeContent()
						.insertContent(gap.split(''));
					return;
				}
				if (previous && next && areNeighbours(previous, heading)) {
					setGap(previous, next, gap);
				}
				fragment(heading.start, offsetOf(page, slot + 1)).removeContent();
			});
		}
	});
}

module.exports = visualEditor;
