/** The worksheet's messages, as types. webapp/features/worksheet/views.py makes them. */

/** @import { Recipe, Setup, Verdict } from "../shared/run/types.js" */

/** @typedef {Record<string, string>} Values */
/** @typedef {"new" | "begun" | "wrong" | "unmarked" | "done"} Status */
/** @typedef {{status: Status, earned: number | null, wrong: number, not_handed_in: boolean}} Standing */
/** @typedef {{id: string, number: number, title: string, points: number, minutes: number, by_teacher: boolean}} Heading */
/** @typedef {{name: string, label: string, type: string, choices: [string, string][]}} Field */
/** @typedef {{name: string, bits: string, rows: number, cols: number}} Character */

/**
 * @typedef {object} Given What a task shows besides its words.
 * @property {{rows: [string, number[]][], stressed?: number[]}} [table]
 * @property {Character[]} [choose] the characters to recover
 * @property {boolean} [automatic] whether each finished run is handed in
 * @property {Character & {start: string}} [source]
 * @property {Character} [target]
 * @property {number} [most] the pass mark, in clicks
 * @property {string[]} [store] the patterns that must stay stored
 * @property {{series: string[], trials: number, noise: number}} [measure]
 */

/**
 * @typedef {object} RunRecord
 * @property {string} query
 * @property {number} rows
 * @property {number} cols
 * @property {string | null} original
 * @property {string} cue
 * @property {string} state
 * @property {Verdict} verdict
 * @property {[number, number][]} energy
 * @property {[number, number] | null} noise
 * @property {string} rule
 * @property {number} stored
 * @property {number} [clicks]
 */

/**
 * @typedef {object} Details
 * @property {string} text
 * @property {string[]} steps
 * @property {Field[]} fields
 * @property {Given} given
 * @property {boolean} takes_run
 * @property {number} parts
 * @property {boolean} concealed
 * @property {Partial<Setup>} setup
 * @property {string[]} shows
 * @property {Values} draft
 * @property {Recipe | null} [recipe] the run that the student left in the lab
 * @property {Record<string, string>} versions of the draft and the run, or for a teacher the mark
 * @property {{values: Values, right: boolean, words: string}[]} attempts
 * @property {Record<string, RunRecord>} runs
 * @property {Record<string, number>} measured
 * @property {number | null} worth the points for a right answer now, if wrong ones cost any
 * @property {boolean} final
 * @property {number | null} mark
 * @property {string} comment
 * @property {{guide: string, values: Values, runs: RunRecord[]}} [model] sent to the teacher only
 */
/** @typedef {Heading & Standing & {open: boolean, counts: boolean}} Summary */
/** @typedef {Summary & Details} Task */

/**
 * @typedef {object} Overview
 * @property {number} paper the number of the student's sheet
 * @property {string} paper_name unlike its number, no other server's sheet has it
 * @property {string} title
 * @property {number | null} deadline
 * @property {number} now
 * @property {string | null} closed
 * @property {number[]} waiting_for
 * @property {Summary[]} tasks
 * @property {Task | null} task
 */

/**
 * @typedef {object} Report
 * @property {string} title
 * @property {string | null} class
 * @property {{name: string, group: string, partner: string} | null} student
 * @property {Task[]} tasks
 */

/** @typedef {{id: number, name: string, joined_after: number | null, task: string | null, since: number | null, cells: Record<string, Standing>}} Row */

export {};
