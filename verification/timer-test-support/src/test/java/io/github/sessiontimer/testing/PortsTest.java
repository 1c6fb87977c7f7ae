package io.github.sessiontimer.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PortsTest {

    @Test
    void aPortOnWhichNothingListensIsGivenNeitherAgainNorToAnotherJvm() {
        int port = Ports.free();

        assertThat(Ports.reserve(port)).isFalse();
        try (JavaProcess other =
                JavaProcess.of(Other.class).arguments("" + port).start()) {
            assertThat(other.awaitLine("reserved: ")).isEqualTo("reserved: false");
        }
    }

    static final class Other {

        public static void main(String[] arguments) {
            System.out.println("reserved: " + Ports.reserve(Integer.parseInt(arguments[0])));
        }
    }
}
