package io.github.sessiontimer.internal.store.redis.script;

/** The store's Lua commands. Each file describes its request and its reply at its top. */
public final class StoreScripts {

    public static final String DIRECTORY = "io/github/sessiontimer/internal/store/redis/lua";

    public static final Script PREPARE = Script.load(DIRECTORY, "prepare");
    public static final Script WRITE = Script.load(DIRECTORY, "write");
    public static final Script POLL = Script.load(DIRECTORY, "poll");
    public static final Script RENEW = Script.load(DIRECTORY, "renew");
    public static final Script REFUND = Script.load(DIRECTORY, "refund");
    public static final Script SUSPEND = Script.load(DIRECTORY, "suspend");
    public static final Script SUSPEND_GROUP = Script.load(DIRECTORY, "suspend-group");
    public static final Script BACKLOG = Script.load(DIRECTORY, "backlog");
    public static final Script LOOK_AHEAD = Script.load(DIRECTORY, "look-ahead");
    public static final Script COUNT = Script.load(DIRECTORY, "count");
    public static final Script LIST = Script.load(DIRECTORY, "list");
    public static final Script FETCH = Script.load(DIRECTORY, "fetch");
    public static final Script RETIRE = Script.load(DIRECTORY, "retire");
    public static final Script MARKS = Script.load(DIRECTORY, "marks");

    private StoreScripts() {}
}
