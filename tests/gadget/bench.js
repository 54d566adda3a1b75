// Tools for putting many texts through one open editor, with no page load between them. See Editor.bench.
() => {
	const target = window.ve?.init?.target;
	const isVisual = target?.getSurface().getMode() === 'visual';
	const model = () => target.getSurface().getModel();
	const box = () => $('#wpTextbox1');
	const find = (selector) => [...document.querySelectorAll(`.stubwise-panel ${selector}`)];
	const titleOf = (card) => card.querySelector('.stubwise-card__title').textContent;
	// Styling, laying out and painting these would take a third of the time.
	const UNSEEN = `html { opacity: 0 }
		.stubwise-body, .wikiEditor-ui-top, .editOptions, .vector-header-container, .vector-sticky-header-container,
		.vector-column-start, .vector-column-end, .vector-page-toolbar, .mw-footer-container { display: none !important }`;
	const pause = () => new Promise((resolve) => setTimeout(resolve, 10));

	async function until(isDone) {
		for (const deadline = Date.now() + 60000; !isDone(); await pause()) {
			if (Date.now() > deadline) throw new Error(`Still false: ${isDone}`);
		}
	}

	/** Closes and opens the panel, which then reads the text and asks for suggestions at once. */
	async function reopen() {
		await until(() => find('[aria-busy=false]').length);
		const toggle = () => (target ? target.getSurface().executeCommand('stubwise') : $('[rel=stubwise] a')[0].click());
		toggle();
		toggle();
		await new Promise((resolve) => setTimeout(resolve));
		await until(() => find('[aria-busy=false]').length);
	}

	/** The visual mode takes the text as it does at a switch of editor. */
	async function load(wikitext) {
		window.benchStyle ??= mw.loader.addStyleTag(UNSEEN);
		if (!isVisual) {
			target ? box().textSelection('setContents', wikitext) : box().val(wikitext);
			return reopen();
		}
		const panel = document.querySelector('.stubwise-panel');
		// Building the other tools anew for each text would take a third of the time.
		target.toolbarGroups = target.toolbarGroups.filter(({ name }) => ['notices', 'save'].includes(name));
		const options = { oldId: target.revid, modified: true, wikitext };
		target.reloadSurface('visual', mw.libs.ve.targetLoader.requestParsoidData(target.getPageName(), options));
		await until(() => !panel.isConnected && find('[aria-busy=false]').length && !target.activating);
	}

	function cards(tab) {
		const button = find('[role=tab]').find((found) => found.textContent.startsWith(tab));
		if (button.ariaSelected !== 'true') button.click();
		return find('.stubwise-card');
	}

	function click(tab, title, label) {
		const buttons = cards(tab).find((card) => titleOf(card) === title)?.querySelectorAll('button') ?? [];
		[...buttons].find((button) => button.textContent.startsWith(label))?.click();
	}

	function type(text) {
		if (target) {
			model().getFragment().insertContent(text).collapseToEnd().select();
		} else {
			box()[0].setRangeText(text, box()[0].selectionStart, box()[0].selectionEnd, 'end');
		}
	}

	/** The wikitext that would be saved now. */
	async function saved() {
		if (!target) return new FormData(box()[0].form).get('wpTextbox1').trimEnd();
		target.emit('saveWorkflowBegin');
		target.getSurface().getDialogs().emit('opening', { constructor: ve.ui.MWSaveDialog }, $.Deferred(), {});
		const doc = target.getDocToSave();
		const text = isVisual ? (await target.serialize(doc)).content : doc;
		await pause();
		target.emit('saveWorkflowEnd');
		return text.trimEnd();
	}

	const offered = (tab) => cards(tab).map(titleOf);
	const status = () => find('[role=status]')[0].textContent;
	return { box, click, load, offered, saved, status, type };
}
