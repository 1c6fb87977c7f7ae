package io.github.sessiontimer.simulation.world;

import java.util.ArrayList;
import java.util.List;

/** Decides what becomes of each message between an instance and a shard. */
public final class Network {

    /** As a place or a shard, it stands for all. */
    public static final int ALL = -1;

    static final long LOST = Long.MAX_VALUE / 4;

    /**
     * A fault of some connections.
     *
     * @param place the instance's
     * @param requestLoss the share of the requests that are lost
     * @param maxDelay each message is late by a random span up to this, and so they are reordered
     * @param refuses whether calls fail at once, as nothing listens
     */
    public record Trouble(int place, int shard, double requestLoss, double replyLoss, long maxDelay, boolean refuses) {}

    private static final Trouble NONE = new Trouble(ALL, ALL, 0, 0, 0, false);

    private final Scheduler scheduler;
    private final Dice dice;
    private final long latency;
    private final List<Trouble> troubles = new ArrayList<>();

    Network(Scheduler scheduler, Dice dice, long latency) {
        this.scheduler = scheduler;
        this.dice = dice;
        this.latency = latency;
    }

    public void add(Trouble trouble, long span) {
        troubles.add(trouble);
        scheduler.after(span, () -> troubles.remove(trouble));
    }

    Trouble between(int place, int shard) {
        for (int i = 0; i < troubles.size(); i++) {
            Trouble trouble = troubles.get(i);
            if ((trouble.place == ALL || trouble.place == place) && (trouble.shard == ALL || trouble.shard == shard)) {
                return trouble;
            }
        }
        return NONE;
    }

    long requestDelay(Trouble trouble) {
        return delay(trouble, trouble.requestLoss);
    }

    long replyDelay(Trouble trouble) {
        return delay(trouble, trouble.replyLoss);
    }

    private long delay(Trouble trouble, double loss) {
        if (trouble.refuses || (loss > 0 && dice.chance(loss))) {
            return LOST;
        }
        return dice.between(latency / 2, latency) + (trouble.maxDelay == 0 ? 0 : dice.between(0, trouble.maxDelay));
    }
}
