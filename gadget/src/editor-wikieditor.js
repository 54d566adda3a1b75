/**
 * WikiEditor. CodeMirror answers the same textSelection calls when it is on.
 */
'use strict';

const { asSaved } = require('./edit-form.js');
const memory = require('./memory.js');
const sourceEditing = require('./source-editing.js');

const cameBack = () => performance.getEntriesByType('navigation').some(({ type }) => type === 'back_forward');

function wikiEditor($textarea) {
	const form = $textarea[0].form;
	// After a switch from VisualEditor only the second is filled in.
	const revision = Number(form.elements.editRevId.value) || Number(form.elements.parentRevId.value);
	const section = form.elements.wpSection.value || null;
	const summaryBox = form.elements.wpSummary;
	const getText = () => $textarea.textSelection('getContents');
	const isCodeMirrorOn = () => $textarea.data('jquery.textSelection') !== undefined;
	const select = (start, end = start) => $textarea.textSelection('setSelection', { start, end });
	const getSelection = () => $textarea.textSelection('getCaretPosition', { startAndEnd: true });

	// Chromium widens a selection to whole graphemes, and would drop the vowel sign after [[किसान]].
	function replace(start, end, text) {
		const whole = getText();
		const graphemes = new Intl.Segmenter().segment(whole);
		const [first, last] = [graphemes.containing(start), graphemes.containing(end)];
		const from = first ? first.index : start;
		const to = last && last.index < end ? last.index + last.segment.length : end;
		select(from, to);
		$textarea.textSelection('replaceSelection', whole.slice(from, start) + text + whole.slice(end, to));
	}

	function focus(cursor) {
		select(...(cursor === undefined ? getSelection() : [cursor]));
		if (isCodeMirrorOn()) {
			$textarea.textSelection('scrollToCaretPosition');
		} else {
			// This scrolls to the cursor. scrollToCaretPosition would empty the browser's undo history.
			$textarea[0].blur();
			$textarea[0].focus();
		}
	}

	/** Puts back what this form was left without, unless it holds something else by now. */
	function restore({ typed, sent }) {
		if (sent.text !== typed.text && sent.text.trim() === getText().trim()) {
			// setContents would scroll a plain text box into view, and the preview out of it.
			if (isCodeMirrorOn()) {
				$textarea.textSelection('setContents', typed.text);
			} else {
				$textarea.val(typed.text);
			}
		}
		if (sent.summary === summaryBox.value) {
			summaryBox.value = typed.summary;
		}
	}

	/** Returns whether the panel was open on the page that sent this one. */
	function resume() {
		const [previewed, left] = [memory.takePreviewed(revision), memory.takeLeft(revision)];
		const record = cameBack() ? left : previewed;
		if (record) {
			restore(record);
		}
		return !!record && !!record.wasOpen;
	}

	/** The browser keeps what the fields hold as the page is left, for its Back button. */
	function beforeSave(additions) {
		let record = null;
		function onLeave() {
			if (additions.isEmpty) {
				return;
			}
			const typed = { text: getText(), summary: summaryBox.value };
			record = { revision, typed, sent: asSaved(typed, additions, section) };
			memory.writeLeft(record);
			summaryBox.value = record.sent.summary;
			// Setting it empties the undo history, which a page that the browser keeps alive still has.
			if (record.sent.text !== $textarea[0].value) {
				$textarea[0].value = record.sent.text;
			}
		}
		const onReturn = () => record && restore(record);
		window.addEventListener('pagehide', onLeave);
		window.addEventListener('pageshow', onReturn);
		return () => {
			window.removeEventListener('pagehide', onLeave);
			window.removeEventListener('pageshow', onReturn);
		};
	}

	return Object.assign(sourceEditing({ revision, section, getText, getSelection, replace }), {
		query: { action: 'edit' },
		section,
		typedSummary: () => summaryBox.value,
		focus,
		beforeSave,
		resume
	});
}

module.exports = wikiEditor;
