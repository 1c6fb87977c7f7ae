package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.instance.ServerClient;
import io.github.sessiontimer.benchmarks.soak.instance.SoakTimers;
import io.github.sessiontimer.benchmarks.soak.instance.WebhookReceiver;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** Starts the timer server's jar in the instances' namespace, each time on the same port, and receives its webhooks. */
final class ServerLauncher implements AutoCloseable {
    private static final Path JAR = Soak.ROOT.resolve("timer-server/target/timer-server.jar");
    private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(new byte[32]);

    final int port = Ports.free();
    private final Path directory;
    private final WebhookReceiver receiver;
    private int launched;

    ServerLauncher(Path directory) throws IOException {
        this.directory = directory;
        this.receiver = new WebhookReceiver(directory, port);
    }

    InstanceProcess launch(Map<String, String> ofTheFleet) {
        String name = HandlerRun.SERVER + ++launched;
        Map<String, String> properties = new HashMap<>(ofTheFleet);
        properties.putAll(SoakTimers.common());
        properties.put("server.address", Ports.LOOPBACK);
        properties.put("server.port", Integer.toString(port));
        properties.put("management.server.port", "-1");
        properties.put("timer-server.clients.soak.token", ServerClient.TOKEN);
        for (String timer : SoakTimers.WITH_WEBHOOKS) {
            properties.put("timer-server.webhooks." + timer + ".url", receiver.urlFor(name));
            properties.put("timer-server.webhooks." + timer + ".secret", SECRET);
        }
        return new InstanceProcess(name, directory, JavaProcess.ofJar(JAR), properties);
    }

    @Override
    public void close() throws IOException {
        receiver.close();
    }
}
