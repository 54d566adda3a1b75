/**
 * Keeps the answers of a function that promises them. It is asked once for the same arguments, and again after a failure.
 */
'use strict';

function once(ask) {
	const promises = new Map();
	return (...parameters) => {
		const key = parameters.join();
		if (!promises.has(key)) {
			promises.set(key, ask(...parameters));
			promises.get(key).catch(() => promises.delete(key));
		}
		return promises.get(key);
	};
}

module.exports = once;
