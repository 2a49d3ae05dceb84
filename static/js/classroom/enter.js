/** The entry of a one-time link. Posting at once takes the link out of the address bar. */

import "../carry-over.js";
import { byId } from "../page.js";

/** @type {HTMLFormElement} */ (byId("enter")).submit();
