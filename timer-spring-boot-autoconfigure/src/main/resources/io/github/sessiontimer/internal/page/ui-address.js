// What the page shows is in its address, so that Back works and a view can be sent to a colleague.
import { queryOf } from './ui-api.js';

/** Returns any of `timer`, `state`, `group`, `after` and `session`. One that is empty counts as absent. */
export const view = () => Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

export const linkToSession = session => `#${queryOf({ ...view(), session })}`;

/** A cursor belongs to one list, so it is dropped unless `changes` has one. */
export const linkToList = changes => `#${queryOf({ ...view(), after: null, ...changes })}`;
