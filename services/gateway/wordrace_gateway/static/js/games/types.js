// What a game's folder gives the pages. Each type below is the default export of one module in
// that folder. Only `game.js` is required.

/** @import { Child } from "../lib/dom.js" */
/** @import { Intent } from "../match/connection.js" */

/**
 * @typedef {object} PlayerView the caller's own seat
 * @property {HTMLElement} element
 * @property {(match: Wire.Match, seat: Wire.Seat, pending: Wire.Move[]) => void} update
 * @property {() => Promise<void>} settled resolves when its animations have played
 * @property {(error: Wire.Error) => void} refused
 *
 * @typedef {object} SeatView any seat, for a rival, a spectator or a replay
 * @property {HTMLElement} element
 * @property {(match: Wire.Match, seat: Wire.Seat, missed?: Record<string, any>) => void} update
 *   `missed` is a better move that a replay is pointing out.
 */

/**
 * @typedef {object} GameView `game.js`, which the match screens and the replay draw with
 * @property {(send: (intent: Intent) => void, signal: AbortSignal, script?: Partial<Wire.Seat>) => PlayerView} playerView
 *   `script` is where a lesson ends. A view that has one asks the server nothing.
 * @property {(signal: AbortSignal) => SeatView} seatView
 * @property {() => string[]} howToPlay
 * @property {(match: Wire.Match) => Child} [shared] what lies on the table for every seat
 * @property {(match: Wire.Match, seat: Wire.Seat) => Child} [outcome] a finished seat's play
 * @property {(match: Wire.Match) => Child} [answer] the best that could have been played, once that is out
 * @property {(match: Wire.Match, seat: Wire.Seat) => string} [boast] text to share, which spoils nothing
 * @property {(move: Record<string, any>, seat?: Wire.Seat) => string} [moveText] `seat` is as it stood after
 * @property {(missed: Wire.MissedMove, seat: Wire.Seat, match: Wire.Match) => string} [missText]
 *   how a better move was to be made. `seat` is as it stood before, and `match` as it ended.
 * @property {(seat: Wire.Seat) => boolean} [hasPlayed] it has made a move that could score
 * @property {[keys: string, effect: string][]} [keys]
 *
 * @typedef {Required<Omit<GameView, "answer">> & GameView} Game a view, with a default for what it left out
 */

/**
 * @typedef {object} Showcase `showcase.js`, for the home page, the Daily's page and the Archive
 * @property {string} [blurb] the game in one line
 * @property {() => Child} [showpiece] a picture for the home page's banner
 * @property {ModeCard} [daily]
 * @property {ModeCard} [endless]
 * @property {(today: Wire.Today) => Child} [dailyNotice] shown above the Daily's levels
 * @property {(today: Wire.Today, level: string) => Child} [dailyNote] shown on one level's panel
 * @property {string} [dailyNoun] what the Archive calls one day's game
 *
 * @typedef {object} ModeCard what the home page's card for a mode says, in place of the usual words
 * @property {string} [name] follows the game's title in the card's heading
 * @property {string} [text]
 * @property {(today: Wire.Today) => Child} [picture]
 * @property {string} [action] the text of its button
 */

/**
 * @typedef {object} Rules `rules.js`, the game's topic on the rules page
 * @property {() => HTMLElement[]} panels
 * @property {string} [ties] completes the sentence "A tie …"
 * @property {boolean} [published] another maker published these rules, and daggers mark what is ours
 */

/**
 * @typedef {() => Lesson[]} Lessons `lessons.js`, the walk-through's script
 *
 * @typedef {object} Lesson a position, the one move that it asks for, and the server's answer
 * @property {string} ask
 * @property {Partial<Wire.Match>} [match] the game's own fields of the match
 * @property {Partial<Wire.Seat>} before
 * @property {Intent} move
 * @property {Partial<Wire.Seat>} after
 * @property {string} praise
 */

/**
 * @typedef {object} Show `show.js`, for a tournament's big screen
 * @property {string} [moveNoun] what a round's best move is called
 * @property {(cleared: Wire.Cleared) => string | null} [callout] null for a clear that is too small to call out
 * @property {(highlight: Wire.Highlight, signal: AbortSignal, tell: (line: Told) => void) => Replayed} [replay]
 *
 * @typedef {{title: string, detail: string}} Told one line of what a replayed move scored
 * @typedef {{element: HTMLElement, done: Promise<void>}} Replayed
 */

/** @typedef {{game: GameView, showcase: Showcase, rules: Rules, lessons: Lessons, show: Show}} Modules */
