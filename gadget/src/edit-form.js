/**
 * The wiki's edit form, which can be saved before any script has loaded.
 *
 * So whatever a page leaves for such a form is left as it would be saved: for a preview, for a switch from VisualEditor,
 * and for the browser's Back button. What was typed is kept aside, and put back once the gadget runs there.
 *
 * @typedef {{text: string, summary: string}} Fields
 */
'use strict';

const memory = require('./memory.js');
const sourceEditing = require('./source-editing.js');

/** An adapter for a text that is in no editor. */
function copyOf(original) {
	let text = original;
	return sourceEditing({
		getText: () => text,
		replace(start, end, inserted) {
			text = text.slice(0, start) + inserted + text.slice(end);
		}
	});
}

/** @return {Fields} Without the waiting headings, and with the notes that are due in the summary */
function asSaved(typed, additions, section) {
	const copy = copyOf(typed.text);
	// In a new section that field holds the heading.
	const summary = section === 'new' ? typed.summary : additions.summary(copy.readPage(), typed.summary);
	additions.removeWaiting(copy);
	return { text: copy.state(), summary };
}

/**
 * Tidies the edit form as it is sent, until the function that is returned is called.
 *
 * @param {Object} editor An adapter, with `revision`, `section` and `typedSummary()`
 */
function tidyWhenSent(editor, additions, isPanelOpen) {
	function onSend({ formData }) {
		if (!formData.has('wpTextbox1')) {
			return;
		}
		const typed = { text: formData.get('wpTextbox1').replace(/\r\n/g, '\n'), summary: editor.typedSummary() };
		const sent = asSaved(typed, additions, editor.section);
		formData.set('wpTextbox1', sent.text);
		formData.set('wpSummary', sent.summary);
		if (formData.has('wpPreview') || formData.has('wpDiff')) {
			memory.writePreviewed({ revision: editor.revision, typed, sent, wasOpen: isPanelOpen() });
		}
	}
	// VisualEditor makes its form only as it leaves.
	document.addEventListener('formdata', onSend);
	return () => document.removeEventListener('formdata', onSend);
}

module.exports = { asSaved, tidyWhenSent };
