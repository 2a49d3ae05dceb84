/** Keeps a student or a teacher in their class on a page that has no lab, such as Theory. */

import { html, render } from "lit-html";
import { _ } from "../shared/i18n.js";
import { byId, page, url } from "../shared/page.js";
import { request } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { toast } from "../shared/ui.js";
import { Attendance } from "./attendance.js";
import { watchForBreaks } from "./breaks.js";
import { Member } from "./member.js";
import { goneBar, teacherSignOut } from "./sign-out.js";
import { mountStudentBar } from "./student-bar.js";

/** @import { InClass } from "../shared/page.js" */

/** @param {InClass} inClass */
function asStudent({ code, home }) {
  const member = new Member(code);
  mountStudentBar(member);
  watchForBreaks(member);
  const name = location.pathname.match(/\/(theory|experiments|report)$/)?.[1] ?? "other";
  let isLeaving = false;
  member.addEventListener("change", () => {
    byId("main").toggleAttribute("inert", Boolean(member.state?.paused));
    if (member.state?.paused)
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    if (!member.state?.presenter || isLeaving) return;
    // The lab shows the presentation, and comes back here when it ends.
    isLeaving = true;
    tabStorage.set("called to watch", true);
    location.assign(url(home));
  });
  addEventListener("pageshow", () => {
    isLeaving = false;
  });
  member.join(() => ({ page: name }));
}

/** @param {InClass} inClass */
function asTeacher({ code, name, home }) {
  const attendance = new Attendance(code);
  const draw = () => {
    const bar = html`<div class="class-bar">
      <p class="who"><strong>${attendance.state?.name ?? name}</strong></p>
      <p class="news" role="status">${attendance.state?.paused ? _("Everyone is paused.") : ""}</p>
      <div class="row"><a class="button" href=${url(home)}>${_("Back to class")}</a>${teacherSignOut(code)}</div>
    </div>`;
    render(attendance.gone ? goneBar() : bar, byId("class-bar"));
  };
  attendance.addEventListener("change", draw);
  attendance.stayIn("class_watch", () => ({ wall: false }));
  draw();

  // If this tab was presenting, the class would otherwise wait for it to come back.
  const stopPresenting = async () => {
    const resume = tabStorage.get(`presentation ${url(home)}`);
    if (!resume || resume !== attendance.state?.presenter) return;
    const { ok } = await request("class_present", { code, on: false, resume });
    if (ok) toast(_("You have left your lab, so the presentation has ended."));
  };
  attendance.addEventListener("joined", stopPresenting);
}

if (page.inClass) (page.inClass.isTeacher ? asTeacher : asStudent)(page.inClass);
