package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.sessiontimer.internal.store.search.Placement;
import org.jspecify.annotations.Nullable;

/** A score of the schedule is the start of its band plus a time. All of them are whole numbers that a double holds exactly. */
public final class Scores {

    private static final long WIDTH = Placement.LATEST + 1;

    private Scores() {}

    public static long of(Placement.Band band, long time) {
        return time
                + switch (band) {
                    case ENDED -> -2 * WIDTH;
                    case FIRING -> -WIDTH;
                    case PENDING -> 0;
                    case RETRYING -> WIDTH;
                };
    }

    /** Reads a score as Redis prints it, which may be with an exponent. No bytes stand for no score. */
    public static @Nullable Placement parse(byte[] text) {
        if (text.length == 0) {
            return null;
        }
        double printed = Double.parseDouble(new String(text, US_ASCII).replace("inf", "Infinity"));
        long score = Math.max(-2 * WIDTH, Math.min((long) printed, 2 * WIDTH - 1));
        Placement.Band band = score < 0
                ? (score < -WIDTH ? Placement.Band.ENDED : Placement.Band.FIRING)
                : (score < WIDTH ? Placement.Band.PENDING : Placement.Band.RETRYING);
        return new Placement(band, score - of(band, 0));
    }
}
