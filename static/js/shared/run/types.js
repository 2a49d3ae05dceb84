/** The messages of docs/developers/protocol.md, as types. */

/**
 * @typedef {object} Rule
 * @property {string} title
 * @property {string} summary
 * @property {string} energy its formula, as plain text
 * @property {boolean} has_weights
 * @property {boolean} takes_degree
 * @property {boolean} allows_self_connections
 */

/**
 * @typedef {object} Setup
 * @property {string} patterns
 * @property {number[]} off
 * @property {string} rule
 * @property {number} degree
 * @property {number} threshold
 * @property {boolean} self_connections
 * @property {string} order
 * @property {string} tie
 * @property {number} temperature
 * @property {number} cool_down
 * @property {number} cool_from
 * @property {number} max_sweeps
 * @property {string | null} start
 * @property {number | null} seed
 * @property {number} trial
 * @property {number} pmax1
 * @property {number} pmax2
 * @property {string | null} cue
 * @property {boolean} drawn
 * @property {number} since
 * @property {number | null} noise_seed
 * @property {{state: string, flips?: number, edits?: number, by_hand?: boolean} | null} checkpoint
 */

/** @typedef {{time: number, seq?: number, cells?: number[], temperature?: number}} Edit */
/**
 * @typedef {{setup: Partial<Setup>, edits?: Edit[], time?: number, seq?: number | null,
 *   cursor_time?: number | null}} Recipe
 */

/**
 * @typedef {object} Verdict
 * @property {string} kind
 * @property {string} [stop] missing, like `nearest`, from a verdict that release 0.1 stored
 * @property {string} [nearest]
 * @property {string} pattern
 * @property {number} distance
 * @property {number} flips
 * @property {number} sweeps
 * @property {number} [damaged]
 * @property {number} [errors]
 * @property {string} [mixture]
 * @property {string} [other_state]
 */

/**
 * @typedef {object} Snapshot
 * @property {string} run
 * @property {Partial<Setup>} setup only the fields that differ from their defaults
 * @property {Edit[]} edits
 * @property {number[]} edit_energies
 * @property {number} rows
 * @property {number} cols
 * @property {string} stable
 * @property {boolean} learnt
 * @property {string | null} original
 * @property {string} cue
 * @property {number} first_energy
 * @property {number} length
 * @property {number} furthest_time
 * @property {number} seq
 * @property {number} time
 * @property {string} state
 * @property {number} energy
 * @property {string} unstable
 * @property {number | null} neuron
 * @property {number} temperature
 * @property {number} cool_down
 * @property {number} cool_from
 * @property {number} current_temperature
 * @property {Inspection | null} [inspection]
 * @property {Verdict | null} verdict
 * @property {boolean} playing
 * @property {number} speed
 */

/** @typedef {{neurons: number[], energies: number[], times: number[]}} Log */
/** @typedef {{run: string, seq: number, current_temperature?: number, inspection?: Inspection}} News */
/** @typedef {News & Log & {unstable?: string}} Flips */
/** @typedef {News & {time: number, state: string, verdict: Verdict}} Settled */

/**
 * @typedef {object} Inspection
 * @property {number} seq
 * @property {number} neuron
 * @property {boolean} flipped
 * @property {boolean} stayed
 * @property {number} before
 * @property {number} after
 * @property {number} net
 * @property {number} up
 * @property {number} down
 * @property {number} threshold
 * @property {number[] | string} pushes as a string, signed bytes in base64
 * @property {number} temperature
 * @property {number | null} chance
 */

export {};
