package io.github.sessiontimer.server.api;

import java.util.List;

/** What a route or a step does, and the fields that it takes beside those that say to what. */
enum Action {
    START("start", "timeout deadline startedAt used stages skipStages hours group payload sequence restart"),
    STOP("stop", "sequence"),
    STOP_ALL("stop-all", ""),
    PAUSE("pause", ""),
    RESUME("resume", ""),
    RESCHEDULE("reschedule", "timeout deadline stages skipStages hours group payload"),
    FIRE_NOW("fire-now", "");

    static final List<Action> OF_STEPS = List.of(START, STOP, STOP_ALL, PAUSE, RESUME, RESCHEDULE);

    final String word;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list.
    final List<String> fieldsOfRoute;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list.
    final List<String> fieldsOfStep;

    Action(String word, String options) {
        this.word = word;
        this.fieldsOfRoute = List.of(("sessionId " + options).split(" "));
        // Only a start can have a number of its own. The other steps take the change's.
        String ofStep = word.equals("stop-all") ? "action" : "action timer " + (word.equals("stop") ? "" : options);
        this.fieldsOfStep = List.of(ofStep.split(" "));
    }
}
