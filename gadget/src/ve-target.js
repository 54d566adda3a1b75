/**
 * What VisualEditor's two modes have in common: undo, the cursor and saving.
 */
'use strict';

/** Makes changes as one step of undo, and returns what `change` does. If that fails half way, nothing is changed. */
function step(model, change) {
	const before = model.getDocument().getCompleteHistoryLength();
	model.breakpoint();
	try {
		return change();
	} catch (error) {
		if (model.getDocument().getCompleteHistoryLength() !== before) {
			takeBack(model, 1);
		}
		throw error;
	} finally {
		model.breakpoint();
	}
}

/** Undoes so many steps, and leaves nothing to redo. */
function takeBack(model, steps) {
	for (let left = steps; left > 0; left--) {
		model.undo();
	}
	model.truncateUndoStack();
}

function focus(surface, offset) {
	const model = surface.getModel();
	const selection = offset === undefined ? model.getSelection() : new ve.dm.LinearSelection(new ve.Range(offset));
	surface.getView().focus();
	// Left to itself, the view would wake a moment later and put the cursor back where the browser had it.
	surface.getView().activate();
	if (!selection.isNull()) {
		model.setSelection(selection);
		surface.scrollSelectionIntoView();
	}
	// Until it has noticed the focus, which it would do from a timer, it does not read what is typed.
	surface.getView().onFocusChange();
}

/**
 * The target outlives an edit, and from MediaWiki 1.44 so does its pre-save process, from which no step can be removed.
 * Its events and its extra save fields can be let go of.
 */
function beforeSave(target, editor, additions) {
	const [model, dialogs] = [target.getSurface().getModel(), target.getSurface().getDialogs()];
	let removed = 0;
	let tidied = null;
	// Not sooner: an edit check, such as "Add a citation?", can end the saving before it, and no event tells of that.
	function onDialog(dialog) {
		if (dialog.constructor.static.name === 'mwSave') {
			removed = additions.removeWaiting(editor);
			tidied = editor.state();
			editor.finish();
		}
	}
	const listeners = {
		// The text is made ready for the wiki right after this, and again only if it changes.
		saveWorkflowBegin: () => editor.finish(),
		// The editor has closed the dialog, and may yet write under those headings.
		saveWorkflowEnd() {
			if (removed && editor.state() === tidied) {
				takeBack(model, removed);
			}
		},
		save() {
			removed = 0;
		}
	};
	dialogs.on('opening', onDialog);
	target.connect(listeners, listeners);
	// In a new section that field holds the heading.
	if (editor.section !== 'new') {
		target.saveFields.wpSummary = () => additions.summary(editor.readPage(), editor.typedSummary());
	}
	return () => {
		dialogs.off('opening', onDialog);
		target.disconnect(listeners);
		delete target.saveFields.wpSummary;
	};
}

function typedSummary({ section, sectionTitle, saveDialog, editSummaryValue, initialEditSummary }) {
	const input = section === 'new' ? sectionTitle : saveDialog && saveDialog.editSummaryInput;
	return input ? input.getValue() : editSummaryValue || initialEditSummary || '';
}

/**
 * @param {Object} editing The part of the adapter that reads and changes the page. It may have `finish()`, which is
 *  called before saving, and `offsetOf( cursor )`, if the model counts otherwise
 * @return {Object} The whole adapter
 */
function veEditor(target, editing) {
	const surface = target.getSurface();
	const editor = {
		section: target.section,
		typedSummary: () => typedSummary(target),
		offsetOf: (cursor) => cursor,
		finish() {},
		resume: () => false,
		focus: (cursor) => focus(surface, cursor === undefined ? cursor : editor.offsetOf(cursor)),
		beforeSave: (additions) => beforeSave(target, editor, additions)
	};
	return Object.assign(editor, editing);
}

const revisionOf = (target) => (target.pageExists ? target.revid : 0);

module.exports = { revisionOf, step, veEditor };
