/**
 * Sentences about the subject in other articles, to cite or to copy.
 */
'use strict';

const { action, card, detail, grouped, make, pageLink, quietAction, quoted, words } = require('./cards.js');
const { checkPlace, checkTitle, count, listOf, shownText } = require('./fields.js');
const { lettersOf } = require('./letters.js');
const { message } = require('./messages.js');
const { inGroups } = require('./outline.js');
const cutOut = require('./passage.js');
const { withReferences } = require('./references.js');
const { readArticles } = require('./wiki.js');

const nameOf = ({ target, end }) => (end ? target + '#' + end : target);
const keyOf = ({ revision, start, end }) => [revision, start, end].join();

// By keyOf: what the wiki holds at that place, or null if that is no sentence.
const cuts = new Map();

function check(passage) {
	const target = checkTitle(passage.page);
	return (
		target && {
			target,
			text: shownText(passage.text),
			references: listOf(passage.references, (reference) => typeof reference === 'string' && reference),
			section: checkPlace(passage.section),
			revision: count(passage.revision),
			start: count(passage.start),
			end: count(passage.end)
		}
	);
}

/** A backend's corpus may count revisions otherwise than the wiki does, as after an import. A post has no text. */
function isMeant({ text, target }, cut, title) {
	const [expected, found] = [text, cut.text].map((sentence) => lettersOf(sentence).join(''));
	// An entity shows a letter that the gadget does not read.
	return text && !cut.sentence.includes('&') ? expected === found : title === target;
}

function describe(passages) {
	const unread = passages.filter((passage) => passage.revision && !cuts.get(keyOf(passage)));
	const keep = (articles) =>
		unread.forEach((passage) => {
			// The licence asks for the page that the text is from, and only the wiki can say which that is.
			const { title, wikitext } = articles.get(passage.revision) || {};
			const cut = title && cutOut(passage, wikitext);
			cuts.set(keyOf(passage), cut && isMeant(passage, cut, title) ? Object.assign(cut, { title }) : null);
		});
	return readArticles(unread.map((passage) => passage.revision))
		.catch(() => new Map())
		.then(keep)
		.then(() => unread.some((passage) => cuts.get(keyOf(passage))));
}

function offer(passages, context) {
	const written = lettersOf(context.page.prose).join('');
	const isCopied = (cut) => cut && written.includes(lettersOf(cut.text).join(''));
	return inGroups(
		passages.filter((passage) => !isCopied(cuts.get(keyOf(passage)))),
		context
	);
}

/** The buttons come with the wikitext that they put in, and never before it. */
function passageCard(passage, { suggestions }, session) {
	const cut = cuts.get(keyOf(passage));
	const frame = {
		name: passage.target,
		title: pageLink(cut ? cut.title : passage.target),
		onDismiss: () => session.dismiss('passages', nameOf(passage), passage.target)
	};
	if (!cut) {
		const state = cut === null ? 'passage-unread' : 'passage-reading';
		return card(
			frame,
			passage.text && quoted('stubwise-sentence', passage.text),
			passage.revision && detail(words(state))
		);
	}
	const { title, text, sentence, references } = cut;
	const take = (taken, success) => () =>
		session.actWith(
			(edit) => edit.prepare(taken),
			(edit, prepared) => edit.insertPassage(suggestions, taken, prepared),
			message(success, title)
		);
	const cite = take({ sentence: '', references }, 'cited-it');
	return card(
		Object.assign(frame, {
			mainAction: references.length && action(message('cite'), message('cite-label', title), cite)
		}),
		quoted('stubwise-sentence', text),
		make('pre', { class: 'stubwise-wikitext', dir: 'auto' }, withReferences(sentence, references)),
		!references.length && detail(words('unsourced')),
		quietAction(message('copy'), message('copy-label', title), take(cut, 'copied'))
	);
}

module.exports = {
	name: 'passages',
	isOptional: true,
	rejects: 'passages',
	nameOf,
	posted: 'passage',
	fromPost: ({ name, start, value }) => ({
		page: name,
		revision: Number(value('revision')),
		start,
		end: Number(value('end'))
	}),
	check,
	describe,
	offer,
	draw: (passages, context, session) => grouped(passages, (passage) => passageCard(passage, context, session))
};
