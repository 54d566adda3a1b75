/**
 * Joins one editor, the suggestions and the panel.
 */
'use strict';

const { Edit, Refusal } = require('./edit.js');
const { tidyWhenSent } = require('./edit-form.js');
const { KINDS, offer } = require('./kinds.js');
const memory = require('./memory.js');
const { message } = require('./messages.js');
const once = require('./once.js');
const Panel = require('./panel.js');
const Rejections = require('./rejections.js');
const { Sources, hasBackend } = require('./sources.js');

// The editors share no event for a change of text, so the session looks this often, in ms.
const WATCH_EVERY = 300;
// A pause in typing of this many looks sends the text to the backend again.
const PAUSE = 5;

class Session {
	constructor(editor) {
		this.editor = editor;
		this.edit = new Edit(editor);
		this.sources = new Sources(editor);
		this.dismissed = new Rejections(memory.readDismissed());
		this.panel = new Panel(this);
		// The Answer that is shown, and the newest one
		this.answer = this.newest = null;
		this.isOpen = this.isLoading = false;
		const { additions } = this.edit;
		this.tidiers = [editor.beforeSave(additions), tidyWhenSent(editor, additions, () => this.isOpen)];
		this.watcher = setInterval(() => this.watch(), WATCH_EVERY);
		// Whose a heading is can change between two looks.
		this.followHeadings = () => additions.hasHeadings && this.edit.page();
		document.addEventListener('input', this.followHeadings);
		const wasOpen = editor.resume();
		this.followHeadings();
		this.errand = memory.takeErrand();
		this.prepare = once(editor.prepare);
		if (wasOpen || this.errand) {
			this.open({ takesFocus: false });
		} else {
			// A click then waits for nothing but the backend. What fails here is tried again then.
			Promise.all([this.prepare(), this.sources.prefetch()]).catch(mw.log.warn);
		}
	}

	open({ takesFocus } = { takesFocus: true }) {
		this.isOpen = true;
		this.panel.open(takesFocus);
		this.load();
	}

	close() {
		this.errand = null;
		this.isOpen = false;
		this.panel.close();
		this.editor.focus();
	}

	end() {
		this.isOpen = false;
		this.panel.close();
		this.tidiers.forEach((stop) => stop());
		clearInterval(this.watcher);
		document.removeEventListener('input', this.followHeadings);
	}

	/** One request at a time, so that one which hangs is reported however much the editor types. */
	load() {
		if (this.isLoading) {
			return;
		}
		this.isLoading = true;
		this.panel.setBusy(true);
		this.prepare()
			.then(() => {
				this.asked = this.editor.state();
				return this.sources.fetch(this.dismissed.size, this.errand);
			})
			.catch((error) => {
				mw.log.warn(error);
				return Object.assign({}, this.newest, { notice: { type: 'error', key: 'failed-post' } });
			})
			.then((answer) => this.receive(answer));
	}

	receive(answer) {
		this.isLoading = false;
		this.panel.setBusy(false);
		this.panel.showNotice(answer.notice);
		if (!answer.suggestions) {
			return;
		}
		const isFirst = !this.answer;
		this.newest = answer;
		this.settle();
		if (isFirst) {
			this.panel.announceCount();
		}
		for (const { name, describe } of KINDS.filter((kind) => kind.describe)) {
			describe(answer.suggestions[name]).then((isNews) => this.settle(isNews), mw.log.warn);
		}
	}

	/** Shows the newest answer, unless that would move a button from under the pointer. */
	settle(isNews) {
		if (this.answer && this.panel.isUnderPointer()) {
			const [shown, newest] = [this.answer, this.newest].map((answer) => JSON.stringify(answer.suggestions));
			if (isNews || shown !== newest) {
				this.panel.offerUpdate(true);
			}
		} else if (this.newest) {
			this.answer = this.newest;
			this.panel.offerUpdate(false);
			this.refresh();
		}
	}

	refresh() {
		this.seen = this.editor.state();
		if (!this.answer || !this.isOpen) {
			return;
		}
		const { suggestions, struck, host, post } = this.answer;
		const rejected = new Rejections(this.dismissed.lists, struck.lists);
		const context = { page: this.edit.page(), suggestions, rejected };
		const tabs = KINDS.filter(({ name, isOptional }) => !isOptional || suggestions[name].length).map((kind) => {
			const rows = offer(kind, context);
			return { name: kind.name, count: rows.length, draw: () => kind.draw(rows, context, this) };
		});
		this.panel.show({ tabs, host, post, dismissed: this.dismissed.size });
	}

	watch() {
		this.followHeadings();
		if (!this.isOpen) {
			return;
		}
		const state = this.editor.state();
		this.quiet = state === this.seen ? this.quiet + 1 : 0;
		if (state !== this.seen) {
			this.refresh();
		} else if (hasBackend && !this.errand && state !== this.asked && this.quiet >= PAUSE) {
			this.load();
		}
		// What the last action did may have been undone.
		if (this.announced !== undefined && state !== this.announced) {
			this.announce('');
		}
	}

	announce(text, isWarning) {
		this.announced = text ? this.editor.state() : undefined;
		this.panel.announce(text, isWarning);
	}

	/**
	 * Changes the text for a click in the panel.
	 *
	 * @param {Function} change Is given the Edit, and returns where the cursor goes
	 * @param {string} success What to tell the editor
	 * @param {{staysInPanel: boolean}} [options] Whether someone on a keyboard goes on to the next card, and not to write
	 */
	act(change, success, { staysInPanel } = {}) {
		const place = this.panel.keyboardPlace();
		const wasCurrent = this.asked === this.editor.state();
		let cursor;
		try {
			cursor = change(this.edit);
		} catch (error) {
			this.refuse(error);
			return;
		}
		// The gadget's own change is no reason to ask again, and so to reshuffle the list.
		this.asked = wasCurrent ? this.editor.state() : this.asked;
		this.refresh();
		if (staysInPanel && place >= 0) {
			this.panel.focusCard(place);
		} else {
			this.editor.focus(cursor);
		}
		this.announce(success);
	}

	/** As `act`, for a change that needs something from the wiki first. `change` is given that too. */
	actWith(prepare, change, success) {
		if (this.isPreparing) {
			return;
		}
		this.isPreparing = true;
		prepare(this.edit)
			.then(
				(prepared) => this.isOpen && this.act((edit) => change(edit, prepared), success),
				(error) => this.refuse(error)
			)
			.finally(() => (this.isPreparing = false));
	}

	/** Says why nothing was changed. A request to the wiki fails with a code, and not with an Error. */
	refuse(error) {
		this.refresh();
		if (error instanceof Refusal) {
			this.announce(message(error.message), true);
		} else {
			mw.log.error(error);
			this.announce(error instanceof Error ? message('failed-change') : message('failed-insert'), true);
		}
	}

	dismiss(list, name, shownName = name) {
		const place = this.panel.keyboardPlace();
		// Another tab may have dismissed something too, and this browser may store nothing at all.
		this.dismissed = new Rejections(memory.readDismissed(), this.dismissed.lists, { [list]: [name] });
		memory.writeDismissed(this.dismissed.lists);
		this.refresh();
		this.panel.focusCard(place);
		this.announce(message('dismissed', shownName));
	}

	restore() {
		this.dismissed = new Rejections();
		memory.writeDismissed(null);
		this.refresh();
		this.announce('');
	}
}

module.exports = Session;
