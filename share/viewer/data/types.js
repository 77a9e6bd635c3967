// What libcommon/analysis/viewer sends. Times in a trace are nanoseconds since its start.

/** @typedef {{name: string, unit: "seconds" | "bytes" | "count"}} Metric */

/**
 * One process's resident memory. Times are on the timeline, and a point is a time and bytes.
 * @typedef {{name: string, peak: number, end: number, points: [number, number][]}} Resident
 */

/**
 * @typedef {object} Run
 * @property {string} title
 * @property {string[]} databases The paths of all that are served.
 * @property {Metric[]} metrics Those that have any cost.
 * @property {string[]} activities By the number that a tile gives; the first is work.
 * @property {{name: string, title: string, help: string, ignoresMetric: boolean}[]} tables The plain
 *     tables that have data.
 * @property {Resident[]} resident Of the largest processes, the largest first.
 * @property {boolean} ranked
 * @property {number} profiles
 * @property {number} idle How many lines the timeline leaves out unless asked for them.
 * @property {number} leftOutThreads How many idle threads the profile leaves out by default.
 * @property {number} duration Of the traces; 0 without any.
 * @property {number} thinnedStep Between the samples of the traces if hpcrun thinned them, or 0.
 * @property {boolean} tracesUnreadable
 * @property {Blame} [blame] Only in an exported page: that of the whole run.
 * @property {boolean} [outdated] The database has been replaced since the server opened it.
 * @property {string} [selection] Only in an exported page: the options that narrowed it.
 * @property {[number, number]} [window] Only in an exported page: the time that it is limited to.
 * @property {boolean} [expanded] Only in an exported page: its summary shows libraries.
 * @property {string[]} [omissions] Only in an exported page: what it leaves out.
 */

/**
 * The part of the run that a request is about. An empty string means the default.
 * @typedef {{metric: string, ranks: string, threads: string, idle: string, time: string, libraries: string}} Scope
 */

/** @typedef {Exclude<keyof Scope, "metric">} Choice */

/**
 * @typedef {object} SummaryItem
 * @property {string} name
 * @property {string?} function
 * @property {string} [stem] Of the function.
 * @property {string} [kind] That of its row, if it is one of a table.
 * @property {number} [context] On the hot path.
 * @property {string} [metric]
 * @property {string?} file
 * @property {number?} line
 * @property {number} value
 * @property {Metric["unit"]} [unit] If it is not the metric's.
 * @property {string} [storage] Of a variable.
 * @property {string} [detail] Of a kernel or a copy: how many, and how large.
 * @property {number} percent
 * @property {string?} text
 * @property {string?} callee
 * @property {number?} callee_percent
 * @property {string} [native_callee]
 * @property {string?} [code] What a loop's instructions are like.
 */

/**
 * A line of the summary if it has a text, and else a list of the items in that member.
 * @typedef {{member: string, title: string, note: string?, text: string?}} Section
 */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} text
 * @property {string?} remedy
 * @property {{context: number?, function: string?, file: string?, line: number?, item: string?,
 *     ranks: string?, threads: string?, metric: string, view: string, by: string?}} place
 * @property {{among?: string, call?: string}} evidence And more, by the kind.
 */

/** @typedef {"programs" | "hot_path" | "lines" | "loops" | "functions" | "allocations" | "variables"} ListName */

/**
 * @typedef {Record<ListName, SummaryItem[]> & {
 *     title: string, metric: Metric & {multiplexed: boolean}, total: number, left_out: number,
 *     left_out_threads: number,
 *     run: {command: string?, hosts: number?, processes: number?, ranks: number?, threads: number,
 *           active_threads: number?, samples: number?, wall_seconds: number?},
 *     time: {activity: string, seconds: number, percent: number, overlaps: boolean}[],
 *     sections: Section[], findings: Finding[], doubts: {text: string, remedy: string?}[]}} Summary
 */

/**
 * @typedef {object} Spread
 * @property {string} peers "ranks" or "threads"
 * @property {number} count
 * @property {number} min
 * @property {number} mean
 * @property {number} max
 * @property {string[]} labels One for each bar: a peer, or a group of them in a large run.
 * @property {number[]} lows The least in each bar.
 * @property {number[]} highs
 */

/**
 * @typedef {object} RowData
 * @property {number} parent An index into the same listing.
 * @property {number} position Among the parent's children.
 * @property {number} id See libcommon/analysis/viewer/row_id.h.
 * @property {[first: number, count: number][]} [contexts] That it holds; only in an exported page.
 * @property {string} kind
 * @property {string} name
 * @property {string} [stem] The name without types, where that differs.
 * @property {string} [module]
 * @property {string} [file]
 * @property {number} [line]
 * @property {string} [callFile]
 * @property {number} [callLine]
 * @property {number} inclusive
 * @property {number} exclusive
 * @property {number} [count] Of its children: -1 for some, absent for none.
 * @property {boolean} [hot] Its parent's hot path goes on through it.
 * @property {number} [colorRank]
 * @property {boolean} [waits]
 * @property {{name: string, stem?: string}} [owner] Of a loop that stands alone.
 * @property {string} [code] What a loop's instructions are like.
 * @property {Spread} [spread] Only in an exported page.
 */

/**
 * Some rows of a view, each after its parent. The first is the root.
 * @typedef {{metric: Metric, total: number, rows: RowData[], found: number[]}} Listing
 */

/**
 * @typedef {object} RowsRequest
 * @property {string} view
 * @property {"children" | "hot" | "wide" | "search" | "id"} open
 * @property {string} [row] The position at each level, joined by dots.
 * @property {number} [skip]
 * @property {string} [text]
 * @property {string} [id]
 */

/** @typedef {{path: string, exclusive: number, copied: boolean}} SourceFile */
/** @typedef {{metric: Metric, total: number, files: SourceFile[]}} SourceFiles */
/** @typedef {[line: number, inclusive: number, exclusive: number]} LineCost */
/** @typedef {[line: number, cost: number, address: string, text: string, stride: string | null]} Instruction */
/** @typedef {{metric: Metric, total: number, lines: LineCost[], instructions: Instruction[]}} LineCosts */

/** @typedef {string | number | null} PlainCell */
/**
 * @typedef {object} PlainTable
 * @property {{heading: string?, unit: Metric["unit"]?, activity: string?}[]} columns Text has no
 *     unit. A column with an activity is a part of the bar, and without a heading nothing else.
 * @property {PlainCell[][]} rows
 * @property {boolean} isCut Whether there are further rows.
 * @property {number} largest What a bar of full length stands for.
 * @property {string[]} notes
 * @property {{row: number, column: number, context: number, file: string?, line: number}[]} links
 *     The cells that name code.
 * @property {HeatMap?} heatMap
 */
/**
 * @typedef {object} HeatMap
 * @property {number} ranks
 * @property {number} ranksPerCell
 * @property {[row: number, column: number, messages: number, bytes: number][]} cells
 */

/**
 * @typedef {object} TileRequest
 * @property {string} ranks
 * @property {string} threads
 * @property {string} idle "show" to keep the idle threads.
 * @property {number} [first] Of the lines that the filter leaves; all of them by default.
 * @property {number} [count]
 * @property {number} [from]
 * @property {number} [to]
 * @property {number} rows At most.
 * @property {number} width
 */

/**
 * Where the page gets its data: from hpctraceserver, or from the page's own file.
 * @typedef {object} Source
 * @property {boolean} live Whether further rows and finer tiles can be asked for.
 * @property {(choice: Choice) => boolean} can Whether that part of the scope can be changed.
 * @property {() => Promise<Run>} run
 * @property {(scope: Scope) => Promise<Summary>} summary
 * @property {(scope: Scope, request: RowsRequest) => Promise<Listing>} rows
 * @property {(scope: Scope, view: string, row: string) => Promise<Spread?>} spread
 * @property {(scope: Scope) => Promise<SourceFiles>} files
 * @property {(scope: Scope, file: string) => Promise<LineCosts?>} lines
 * @property {(scope: Scope, view: string, sort: string) => Promise<PlainTable>} table
 * @property {(file: string) => Promise<string[]?>} text
 * @property {(request: TileRequest) => Promise<import("./tile.js").Tile>} tile
 * @property {(request: BlameRequest) => Promise<Blame | undefined>} blame
 */

/**
 * Shares of all the waiting within a time.
 * @typedef {object} Blame
 * @property {{entry: import("./tile.js").TileFunction, share: number}[]} shares The largest.
 * @property {number} tooShort What the samples lie too far apart to explain.
 */

/** @typedef {{ranks: string, threads: string, from: number, to: number}} BlameRequest */

/** @typedef {{source: Source, run: Run}} App */

/**
 * @typedef {object} Page
 * @property {HTMLElement} node
 * @property {() => void} update Called on every change of the state while the page is shown.
 * @property {import("../core/keys.js").KeyHandler} [keys] Gets the keys while it is shown.
 * @property {() => {file: string, line: number} | null} [sourcePlace] Of what is selected.
 */

export {};
