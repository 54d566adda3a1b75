/**
 * Gets suggestions from the backend if there is one and it answers, and otherwise from the bot's post.
 *
 * @typedef {Object} Answer
 * @property {?Object} suggestions
 * @property {Rejections} struck What editors struck out in the post
 * @property {string} [host] The backend's, if the suggestions are from there
 * @property {string} [post] The title of the post's page, if they are from there
 * @property {{type: string, key: string, detail: ?string}} [notice] What the editor should know about them
 */
'use strict';

const backend = require('./backend.js');
const { subjectName } = require('./fields.js');
const { KINDS, checkSuggestions } = require('./kinds.js');
const once = require('./once.js');
const readPost = require('./post.js');
const Rejections = require('./rejections.js');
const { lookUpNames, readRevision } = require('./wiki.js');

/** Gives each item that has a `target` its `names`, and leaves out those that the wiki says are on another wiki. */
function withNames(items, known) {
	const namesOf = (target) => (known.asked.includes(target) ? known.names.get(target) : [target]);
	return items
		.map((item) => (item.target ? Object.assign({ names: namesOf(item.target) }, item) : item))
		.filter((item) => !item.target || item.names);
}

/** Adds what only the wiki, or the text that the suggestions were made for, can tell. */
function complete(suggestions, readText, needsLookUp) {
	const targets = [].concat(...KINDS.map((kind) => suggestions[kind.name].map((item) => item.target || [])));
	const asked = Array.from(new Set(targets.filter(needsLookUp)));
	const lists = KINDS.map(({ name, complete: completeKind }) =>
		completeKind && suggestions[name].length ? completeKind(suggestions[name], readText) : suggestions[name]
	);
	return Promise.all([lookUpNames(asked), ...lists]).then(([names, ...completed]) =>
		Object.assign(
			{},
			suggestions,
			...KINDS.map((kind, index) => ({ [kind.name]: withNames(completed[index], { asked, names }) }))
		)
	);
}

function answerFrom({ suggestions, struck, title, revision }) {
	if (!suggestions) {
		return { suggestions, struck, notice: { type: 'notice', key: 'no-post' } };
	}
	const readText = () => readRevision(revision).catch(() => '');
	return complete(suggestions, readText, () => true).then((whole) => ({ suggestions: whole, struck, post: title }));
}

/** The one link for which this page was opened: on the words that name its target, or else at the cursor. */
function answerTo({ target, revision, mention }, editor) {
	const reading = mention && revision ? readRevision(revision).catch(() => '') : editor.readDraft();
	return reading.then((wikitext) => {
		const name = subjectName(target);
		const text = [name, name.toLowerCase()].find((words) => wikitext.includes(words));
		const raw = { mentions: [mention || { target, text }], links: [{ target }] };
		return complete(
			checkSuggestions(raw),
			() => Promise.resolve(wikitext),
			() => true
		).then((suggestions) => ({ suggestions, struck: new Rejections() }));
	});
}

// Kept for each revision of the article, and so over a switch of editor.
const postFor = once(readPost);
const answerFor = once((revision) => postFor(revision).then(answerFrom));

class Sources {
	constructor(editor) {
		this.editor = editor;
		this.readPost = () => postFor(editor.revision);
		this.fromPost = () => answerFor(editor.revision);
		this.lastFromBackend = null;
	}

	/** Reads the pages that `fetch` will need from the wiki. Nothing that the editor has typed is sent anywhere. */
	prefetch() {
		return backend ? Promise.all([this.readPost(), this.editor.prefetch()]) : this.fromPost();
	}

	fromBackend(spare) {
		const draft = this.editor.readDraft();
		return Promise.all([draft, this.readPost().catch(mw.log.warn)]).then(([wikitext, post]) => {
			const struck = post ? post.struck : new Rejections();
			const notice = post ? null : { type: 'warning', key: 'unread-post' };
			// The backend has followed redirects itself.
			const needsLookUp = (target) => target.includes(':');
			return backend
				.ask(wikitext, struck, spare)
				.then((reply) => complete(checkSuggestions(reply), () => draft, needsLookUp))
				.then((suggestions) => (this.lastFromBackend = { suggestions, struck, host: backend.host, notice }));
		});
	}

	/** What there is to show when the backend has failed: its last answer, or else the post. */
	fallBack(error) {
		mw.log.warn(error);
		const withNotice = (answer, key) => {
			const notice = { type: answer.suggestions ? 'warning' : 'error', key, detail: error.detail };
			return Object.assign({}, answer, { notice });
		};
		return this.lastFromBackend
			? withNotice(this.lastFromBackend, 'stale')
			: this.fromPost().then((answer) => withNotice(answer, answer.suggestions ? 'fallback' : 'failed-backend'));
	}

	/** @return {Promise<Answer>} */
	fetch(spare, errand) {
		if (errand) {
			return answerTo(errand, this.editor);
		}
		return backend ? this.fromBackend(spare).catch((error) => this.fallBack(error)) : this.fromPost();
	}
}

module.exports = { Sources, hasBackend: !!backend };
