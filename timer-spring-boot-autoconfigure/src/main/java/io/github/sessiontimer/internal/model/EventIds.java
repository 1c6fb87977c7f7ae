package io.github.sessiontimer.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.UUID;

/** Derives event ids. The recipe is part of the stored format: users keep these ids to recognize repeats. */
public final class EventIds {

    private EventIds() {}

    /** It goes by the stored names, so a timeout keeps its id when its timer or stage is renamed. */
    public static String of(
            String namespace, TimerDefinition timer, String sessionId, String stage, int occurrence, long dueAt) {
        // The namespace and the session id may hold any character, so a length keeps them apart.
        String name = namespace.length() + ":" + namespace + ":" + timer.storedAs() + ":" + timer.storedStage(stage)
                + (occurrence == 1 ? "" : "#" + occurrence) + ":" + dueAt + ":" + sessionId;
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    }
}
