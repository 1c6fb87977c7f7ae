package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Caller;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Polls a store by hand. Their settlements take the store's own time, as the test does not say what that is. */
public final class Polls {

    private Polls() {}

    public static Poll of(
            TimerDefinition timer,
            int shard,
            Set<String> stages,
            List<Settlement> settlements,
            int room,
            String token,
            Duration lease) {
        return new Poll(
                timer,
                shard,
                stages,
                settlements,
                0,
                room,
                GroupRooms.UNLIMITED,
                token,
                lease,
                Poll.MAX_BYTES,
                true,
                false);
    }

    /** Polls a second time if the first has only recovered a lost lease, as an engine would. */
    public static Poll.Reply run(TimerStore store, Poll poll) {
        Poll.Reply first = store.poll(poll).join();
        if (poll.room() == 0 || first.nextIn() > 0 || !first.claims().isEmpty()) {
            return first;
        }
        Poll.Reply second = store.poll(of(
                        poll.timer(), poll.shard(), poll.stages(), List.of(), poll.room(), poll.token(), poll.lease()))
                .join();
        return new Poll.Reply(
                second.now(), second.nextIn(), second.claims(), first.results(), first.buried(), second.groups());
    }

    public static Settlement handled(Claim claim) {
        return new Settlement(claim, new Ending.Handled(0), Caller.PLAIN);
    }
}
