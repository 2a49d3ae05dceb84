/** Every form signs someone in or out, which takes a cookie. With none it would only come back. */

import { _ } from "./i18n.js";

// navigator.cookieEnabled is true in some browsers that block them, so one is tried.
// biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https.
document.cookie = "hopfield_test=1; max-age=5; samesite=lax";
export const hasCookies = document.cookie.includes("hopfield_test=1");

const forms = hasCookies ? [] : [...document.querySelectorAll("form[method=post]")];
for (const form of forms) form.querySelector("button")?.setAttribute("disabled", "");
forms[0]?.before(
  Object.assign(document.createElement("p"), {
    className: "notice problem",
    textContent: _(
      "This browser blocks cookies, so a class cannot tell who you are. Allow cookies for this site, then reload. The lab works without them.",
    ),
  }),
);
