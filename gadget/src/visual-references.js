/**
 * Puts wikitext with references into VisualEditor's document, reusing those that the page has.
 */
'use strict';

const { sourceKey, withReferences } = require('./references.js');
const { descendants, valuesOf } = require('./visual-page.js');

const referencesIn = (doc) => doc.getNodesByType('mwReference').filter((node) => !node.getAttribute('refGroup'));

/** What a reference holds, near enough to its wikitext for sourceKey. */
function keyOf(reference) {
	const doc = reference.getDocument();
	const item = reference.getInternalItem();
	const inside = item ? descendants(item) : [];
	const links = item ? doc.data.getAnnotationsFromRange(item.getRange(), true).get() : [];
	const pieces = [
		...[...links, ...inside].map((found) => found.getAttribute && found.getAttribute('href')),
		...inside.map(valuesOf),
		item && doc.data.getText(false, item.getRange())
	];
	return sourceKey(pieces.filter(Boolean).join(' '));
}

/** Promises a document of one paragraph, as when wikitext is pasted. */
function convert(target, sentence, references) {
	const doc = target.getSurface().getModel().getDocument();
	return Promise.resolve(target.parseWikitextFragment(withReferences(sentence, references), false, doc)).then(
		(reply) => {
			const importer = ve.ui.MWWikitextStringTransferHandler.static;
			const converted = importer.createDocumentFromParsoidHtml(reply.visualeditor.content, doc);
			// Without Cite, or with a Cite that keeps their content elsewhere, they would be saved as text or as empty.
			if (referencesIn(converted).filter((node) => node.isEditable()).length !== references.length) {
				throw new Error('The editor did not take the references: ' + references);
			}
			return converted;
		}
	);
}

/** Inserts the paragraph's content at an offset, and returns where it ends. */
function insertConverted(model, offset, converted) {
	const doc = model.getDocument();
	const fragment = (range) => model.getLinearFragment(range, true);
	const own = new Map(referencesIn(doc).map((node) => [keyOf(node), node]));
	const content = converted.getDocumentNode().children[0].getRange();
	const inserted = fragment(new ve.Range(offset)).insertDocument(converted, content);
	const range = inserted.getSelection().getRange();
	const added = referencesIn(doc).filter((node) => range.containsRange(node.getOuterRange()));
	for (const [place, key] of added.map((node) => [node.getOuterRange(), keyOf(node)])) {
		if (key && own.has(key)) {
			fragment(place)
				.removeContent()
				.insertContent([own.get(key).getClonedElement(), { type: '/mwReference' }]);
		} else {
			// The id that it had in its own fragment may be that of a footnote here, and newer Cites save it.
			fragment(place).changeAttributes({ refListItemId: undefined }, 'mwReference');
		}
	}
	return doc.data.getNearestContentOffset(range.end, -1);
}

module.exports = { convert, insertConverted };
