package io.github.sessiontimer.internal.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.ThreadLocalRandom;

/** Names this instance in the history. */
public final class InstanceName {

    private InstanceName() {}

    /** Returns a new name for this instance, without spaces. Looking up the host's name can be slow. */
    public static String create() {
        String random = Integer.toHexString(ThreadLocalRandom.current().nextInt(0x1000, 0x10000));
        return hostName().replaceAll("\\s", "_") + ":" + ProcessHandle.current().pid() + ":" + random;
    }

    private static String hostName() {
        try {
            String given = System.getenv("HOSTNAME");
            return given != null ? given : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
