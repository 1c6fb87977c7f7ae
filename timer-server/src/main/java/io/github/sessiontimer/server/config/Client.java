package io.github.sessiontimer.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;

/** A service that may call the server. It is no record, so that nothing prints its token. */
public final class Client {

    private final String name;
    private final byte[] token;
    private final List<String> timers;

    Client(String name, String token, List<String> timers) {
        this.name = name;
        this.token = token.getBytes(UTF_8);
        this.timers = timers.stream().distinct().toList();
    }

    public String name() {
        return name;
    }

    /** Its time depends only on the length of what is presented. */
    public boolean hasToken(byte[] presented) {
        return MessageDigest.isEqual(presented, token);
    }

    public boolean reachesAll() {
        return timers.isEmpty();
    }

    public boolean reaches(String timer) {
        return reachesAll() || timers.contains(timer);
    }

    /** Empty if it {@linkplain #reachesAll reaches all}. */
    public List<String> timers() {
        return timers;
    }
}
