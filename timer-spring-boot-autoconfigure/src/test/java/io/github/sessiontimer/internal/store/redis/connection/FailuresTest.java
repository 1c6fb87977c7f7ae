package io.github.sessiontimer.internal.store.redis.connection;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisCommandExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "upstream failure",
                "upstream protocol error",
                "ERR Connection timed out",
                "ERR Connection reset by peer",
                "ERR the backend is BUSY or gone",
                "ERR Script attempted to access a non local key in a cluster node script: 1f, on @user_script:7."
            })
    void anErrorThatProvesNothingLeavesTheCallInDoubt(String error) {
        assertThat(translate(error))
                .isInstanceOf(TimerStoreUnavailableException.class)
                .hasMessageContaining(error)
                .matches(Failures::mayHaveHappened);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LOADING Redis is loading the dataset in memory",
                "NOAUTH Authentication required.",
                "OOM command not allowed when used memory > 'maxmemory'.",
                "READONLY You can't write against a read only replica. script: 1f, on @user_script:3.",
                "ERR Error running script (call to f_1f): @user_script:3: @user_script: 3: -READONLY You can't write",
                "ERR Script attempted to execute a write command while the cluster is down and readonly script: 1f"
            })
    void aRefusalBeforeTheFirstWriteHasHadNoEffect(String error) {
        assertThat(translate(error)).isInstanceOf(TimerStoreUnavailableException.class);
        assertThat(Failures.mayHaveHappened(translate(error))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERR user_script:12: attempt to index a nil value script: 1f, on @user_script:12.",
                "WRONGTYPE The key session-timer:BUSY:{0-552}:default:due holds a string",
                "CROSSSLOT Keys in request don't hash to the same slot",
                "ERR unknown command 'EVALSHA'",
                "unsupported command 'WAIT'",
                "ERR This instance has cluster support disabled"
            })
    void anErrorThatWillComeAgainIsNoOutage(String error) {
        assertThat(translate(error))
                .isExactlyInstanceOf(SessionTimerException.class)
                .hasMessageContaining(error);
    }

    @Test
    void aNamespaceIsNotMistakenForAnErrorCode() {
        assertThat(Failures.isUnprepared(translate("ERR UNPREPARED"))).isTrue();
        assertThat(Failures.isUnprepared(translate("WRONGTYPE The key session-timer:UNPREPARED:{0-552}:meta")))
                .isFalse();
    }

    private static SessionTimerException translate(String error) {
        return Failures.ofCommand(new RedisCommandExecutionException(error));
    }
}
