/** The entry of a one-time link. Posting at once takes the link out of the address bar. */

import "../shared/carry-over.js";
import { hasCookies } from "../shared/cookie-check.js";
import { byId } from "../shared/page.js";

// The link works once, so it is not spent on a browser that would forget it.
if (hasCookies) /** @type {HTMLFormElement} */ (byId("enter")).submit();
