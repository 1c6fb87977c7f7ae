package io.github.sessiontimer.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsHostTest {

    private static final String PASSWORD = "throwaway";

    @TempDir
    Path directory;

    @Test
    void anSslBundleGivesTheTimersTheirTrustAndTheirClientCertificate() throws Exception {
        KeyStore keys = selfSignedForLoopback();
        Path certificate = pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded());
        Path key =
                pem("PRIVATE KEY", keys.getKey("mykey", PASSWORD.toCharArray()).getEncoded());
        int port = Ports.free();
        Map<String, String> properties = Map.of(
                "spring.data.redis.host",
                Ports.LOOPBACK,
                "spring.data.redis.port",
                Integer.toString(port),
                "spring.data.redis.ssl.bundle",
                "redis",
                "spring.ssl.bundle.pem.redis.keystore.certificate",
                "file:" + certificate,
                "spring.ssl.bundle.pem.redis.keystore.private-key",
                "file:" + key,
                "spring.ssl.bundle.pem.redis.truststore.certificate",
                "file:" + certificate);

        try (RedisServer redis = RedisServer.start(
                        "tls-port " + port,
                        "tls-cert-file " + certificate,
                        "tls-key-file " + key,
                        "tls-ca-cert-file " + certificate,
                        "tls-auth-clients yes");
                var context = Host.on(properties).run()) {
            Host.assertDelivers(context);
            assertThat(redis.admin().keys("session-timer:*")).isNotEmpty();
        }
    }

    private KeyStore selfSignedForLoopback() throws Exception {
        Path store = directory.resolve("keys.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(
                List.of("-genkeypair", "-keyalg", "RSA", "-dname", "CN=test", "-ext", "san=ip:" + Ports.LOOPBACK));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = String.join("\n", keytool.inputReader().lines().toList());
        assertThat(keytool.waitFor()).as(output).isZero();
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    private Path pem(String type, byte[] der) throws Exception {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return Files.writeString(
                directory.resolve(type.replace(' ', '-') + ".pem"),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(type, base64));
    }
}
