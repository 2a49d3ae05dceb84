/** The entry of a one-time link. Posting at once takes the link out of the address bar. */

import { byId } from "../page.js";
import { forgetClass } from "./forget.js";

const form = /** @type {HTMLFormElement} */ (byId("enter"));
forgetClass(form.dataset.home ?? location.pathname);
form.submit();
