// Asks the data source of a page about a small run, so that two sources can be compared.

/**
 * Runs within the page. Resolves to each question with its answer or its refusal.
 * @param {string[]} metrics
 * @param {string} time The window that the page was exported with.
 */
export async function askAll(metrics, time) {
    const source = document.getElementById("snapshot")
        ? await (await import("snapshot.js")).snapshotSource()
        : (await import(new URL("data/server.js", location.href))).serverSource("", () => {});
    const answers = {};
    const ask = async (essence, call, ...question) =>
        (answers[JSON.stringify([call, ...question])] = await source[call](...question).then(
            essence,
            ({ message }) => message,
        ));

    // A page need not hold all rows, but it does hold the costliest.
    const costs = ({ total, rows }) => [
        total,
        rows
            .filter(({ parent }) => parent === 0)
            .sort((a, b) => b.inclusive - a.inclusive || a.position - b.position)
            .slice(0, 5)
            .map((row) => [row.name, row.inclusive, row.exclusive, row.code]),
    ];
    const cells = ({ rows, notes, links, heatMap }) => [rows, notes, links, heatMap];
    const picture = (tile) => [tile.labels, tile.functions, tile.cells.join()];

    const { tables } = await ask(
        (run) => ({ tables: run.tables, resident: run.resident, idle: run.idle }),
        "run",
    );
    for (const idle of ["", "show"]) {
        const everyone = { ranks: "", threads: "", idle };
        await ask(picture, "tile", { ...everyone, rows: 512, width: 4096 });
        for (const metric of metrics) {
            const scope = { ...everyone, metric, time };
            await ask(null, "summary", scope);
            for (const { name } of tables) await ask(cells, "table", scope, name);
            for (const libraries of ["", "hide"]) {
                const within = { ...scope, libraries };
                for (const view of ["top-down", "bottom-up", "loops"])
                    await ask(costs, "rows", within, { view, open: "children" });
                for (const { path } of await ask(({ files }) => files.slice(0, 1), "files", within))
                    await ask(null, "lines", within, path);
            }
        }
    }
    return JSON.stringify(answers);
}
