/** The entry of a page that has no script of its own. */

import "./page.js";
