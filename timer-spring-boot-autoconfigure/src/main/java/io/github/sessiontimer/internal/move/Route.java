package io.github.sessiontimer.internal.move;

import io.github.sessiontimer.internal.store.redis.shard.Keys;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From which layout to which number of shards the timers move. */
record Route(int fromFormat, int fromShards, int toShards) {

    private static final Pattern LAYOUT = Pattern.compile("(?:2/([1-9]\\d{0,3}) from )?([12])/([1-9]\\d{0,3})");

    /** Returns the route from a shard's layout to this instance's, or null if it is not this instance's to take. */
    static @Nullable Route from(String layout, MoveSettings settings) {
        Matcher parts = LAYOUT.matcher(layout);
        if (!parts.matches()) {
            return null;
        }
        Route route = new Route(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)), settings.shards());
        if (parts.group(1) != null) {
            return layout.equals(route.underWay()) ? route : null;
        }
        boolean wanted = route.changesShards()
                ? route.fromShards == settings.previousShards().orElse(0)
                : route.fromFormat != Keys.FORMAT;
        return wanted ? route : null;
    }

    boolean changesShards() {
        return fromShards != toShards;
    }

    String before() {
        return fromFormat + "/" + fromShards;
    }

    /** No instance works with this layout, so it keeps all of them out. */
    String underWay() {
        return after() + " from " + before();
    }

    String after() {
        return Keys.FORMAT + "/" + toShards;
    }

    @Override
    public String toString() {
        return "from format %d in %d shards to format %d in %d"
                .formatted(fromFormat, fromShards, Keys.FORMAT, toShards);
    }
}
