package io.github.sessiontimer.outbox;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Marks the tests that {@code scripts/test --matrix} runs on MySQL itself. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("mysql")
@EnabledIfEnvironmentVariable(named = NeedsMysql.PROGRAM, matches = ".+")
@interface NeedsMysql {

    /** The environment variable with the path of mysqld. */
    String PROGRAM = "MYSQL_SERVER";
}
