// Requests to the server, which outlast a cut connection: each is repeated once it is back.

/** A browser opens six connections to a server, and one must stay free for the probe. */
const MAX_AT_ONCE = 4;
const PATIENCE_MS = 3000;
const RETRY_MS = 500;
/** For a request that fails although the server answers others. */
const MAX_FAILURES = 4;

export class Connection {
    #underWay = 0;
    /** @type {(() => void)[]} */
    #queue = [];
    /** @type {Promise<boolean>?} */
    #probing = null;
    /** @type {Promise<boolean>?} */
    #outage = null;

    /** @param {(isSilent: boolean) => void} onSilence */
    constructor(onSilence) {
        this.onSilence = onSilence;
    }

    /**
     * Fails with the server's reason if that refuses.
     * @param {string} url
     */
    async get(url) {
        if (++this.#underWay > MAX_AT_ONCE)
            await new Promise((resolve) => this.#queue.push(() => resolve(null)));
        document.body.classList.add("busy");
        try {
            const { ok, body } = await this.#insist(url);
            if (!ok) throw new Error(new TextDecoder().decode(body));
            return body;
        } finally {
            document.body.classList.toggle("busy", --this.#underWay > 0);
            this.#queue.shift()?.();
        }
    }

    /** @param {string} url */
    async #insist(url) {
        // The patience grows, because a long answer on a slow line can keep the probe waiting.
        for (let failures = 0, patience = PATIENCE_MS; failures < MAX_FAILURES; patience *= 2) {
            await this.#outage;
            const reply = await this.#try(url, patience).catch(() => null);
            if (reply) return reply;
            this.#outage ??= this.#awaitServer().finally(() => (this.#outage = null));
            failures += Number(!(await this.#outage));
        }
        throw new Error("The connection to hpctraceserver broke each time that this was asked.");
    }

    /**
     * A dead tunnel may never fail a request. A probe tells that from a long computation.
     * @param {string} url
     * @param {number} patience
     */
    async #try(url, patience) {
        const cut = new AbortController();
        const watch = setInterval(async () => {
            if (await this.#probe(patience)) return;
            this.#outage ??= this.#awaitServer(true).finally(() => (this.#outage = null));
            cut.abort();
        }, patience);
        try {
            const reply = await fetch(url, { signal: cut.signal });
            return { ok: reply.ok, body: await reply.arrayBuffer() };
        } finally {
            clearInterval(watch);
        }
    }

    /** @param {number} patience */
    #probe(patience) {
        this.#probing ??= fetch("api/check", { signal: AbortSignal.timeout(patience) })
            .then((reply) => reply.text())
            .then(
                () => true,
                () => false,
            )
            .finally(() => (this.#probing = null));
        return this.#probing;
    }

    /** Resolves when the server answers, to whether it had been silent. */
    async #awaitServer(isSilent = false) {
        if (!isSilent && (await this.#probe(PATIENCE_MS))) return false;
        this.onSilence(true);
        do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        while (!(await this.#probe(PATIENCE_MS)));
        this.onSilence(false);
        return true;
    }
}
