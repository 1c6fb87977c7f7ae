package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.DeadlineForecast;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeAnswers;
import io.github.sessiontimer.internal.store.OpenTimeQuestion;
import io.github.sessiontimer.internal.store.OwnStages;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Puts stages and business hours into the forms of lib/stages.lua and lib/open-time.lua. */
public final class RuleCodec {

    private RuleCodec() {}

    public static RequestJson declared(TimerDefinition timer) {
        StringJoiner text = new StringJoiner(" ");
        timer.stages().forEach(stage -> text.add(stage.name() + "=" + Micros.of(stage.after())));
        return new RequestJson().put("stages", text.toString()).flag("fromStart", timer.stagesFromStart());
    }

    public static String text(OwnStages stages) {
        StringJoiner text = new StringJoiner(" ");
        new TreeMap<>(stages.afters()).forEach((name, after) -> text.add(name + "=" + after));
        return text.toString();
    }

    /**
     * Returns the three arguments that carry a start's time and rules. They differ from tenant to tenant, so they
     * travel beside the start's shape. The numbers are binary, which Lua reads much faster than digits.
     */
    public static List<byte[]> values(Command.Start start) {
        DeadlineForecast forecast = start.rules().forecast();
        ByteBuffer numbers = ByteBuffer.allocate(5 * Double.BYTES)
                .putDouble((double) start.time())
                .putDouble((double) forecast.from())
                .putDouble((double) forecast.until())
                .putDouble((double) forecast.due())
                .putDouble(forecast.movesWithClock() ? 1 : 0);
        return List.of(
                numbers.array(),
                text(start.rules().stages()).getBytes(US_ASCII),
                Objects.requireNonNullElse(start.hours(), "").getBytes(UTF_8));
    }

    public static RequestJson known(OpenTimeAnswers answers) {
        RequestJson known = new RequestJson();
        answers.byQuestion().forEach((question, answer) -> known.put(question.text(), answer));
        return known;
    }

    /** Reads the questions that fill a list from this place on. */
    public static Set<OpenTimeQuestion> questions(Reply list, int first) {
        Set<OpenTimeQuestion> questions = new HashSet<>();
        for (int i = first; i < list.size(); i++) {
            questions.add(OpenTimeQuestion.parse(list.text(i)));
        }
        return questions;
    }
}
