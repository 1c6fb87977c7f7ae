package io.github.sessiontimer.internal.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one grammar of {@code open}, {@code closed} and {@code special}.
 *
 * <pre>
 * text  = rule, rule, ...
 * rule  = days hours | hours days
 * days  = one or more of: mon, mon-fri, daily, PH, a {@link DatesText date or range}
 * hours = one or more {@link TimeSpanText spans} | 24 hours | closed
 * </pre>
 *
 * <p>Commas, semicolons and lines cut the text into clauses. A rule can go on over several, because YAML cuts
 * {@code [sat,sun 10:00-14:00]} at its comma, and a pasted table has a line for each cell.
 */
public final class CalendarText {

    /** The key that a text is for. */
    public enum Key {
        OPEN("Write days and then times, such as \"mon-fri 09:00-17:00\"."),
        CLOSED(DatesText.FIX),
        SPECIAL("Write dates and then times, such as \"Dec 24 09:00-13:00\" or \"2027-02-20 10:00-14:00\".");

        private final String fix;

        Key(String fix) {
            this.fix = fix;
        }
    }

    /** The first that matches is taken. */
    private enum Kind {
        BREAK("[,;|\n\\u2022\\u00B7]"),
        DATES(DatesText.PATTERN),
        SPAN(TimeSpanText.PATTERN),
        ALWAYS("24 ?[/x] ?7(?: ?[/x] ?365)?(?![0-9])"),
        WHOLE_DAY("(?:24 ?(?:hours|hrs|h)(?: a day)?|all day)(?!\\p{L})"),
        // YAML makes false of the value off.
        CLOSED("(?:closed|off|false)(?: all day)?(?!\\p{L})"),
        DAILY("(?:daily|every ?day|7 days a week)(?!\\p{L})"),
        HOLIDAYS("(?:ph|(?:public |bank )?holidays)(?!\\p{L})"),
        FILLER("[ :&/+*]|\\.(?![.0-9])|(?:and|open|from|on|the|(?:opening |business |office )?hours)(?!\\p{L})"),
        DASH("-"),
        WEEKDAYS("\\p{L}+\\.?(?: ?(?:-|\\.\\.) ?(?!closed|off|open|all|noon|midnight)\\p{L}+\\.?)?"),
        UNKNOWN("[^ ,;\n]+");

        private final String regex;

        Kind(String regex) {
            this.regex = regex;
        }

        boolean isHours() {
            return this == SPAN || this == ALWAYS || this == WHOLE_DAY || this == CLOSED;
        }
    }

    private record Token(Kind kind, String text, int line) {}

    /** Days, and the spans that they get. Without spans they are closed. */
    static final class Rule {
        final Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        final Set<TemporalAccessor> dates = new LinkedHashSet<>();
        final List<OpenSpan> spans = new ArrayList<>();
        boolean holidays;
        int line;
    }

    /** A table that is copied from a web page can lose the spaces between its cells. */
    private static final String BETWEEN_CELLS = "(?<=day)(?=closed|open)|(?<=[ap]m|closed|hours)(?=\\p{L}{3,6}day)";

    private static final int MAX_CHARS = 100_000;
    private static final int MAX_DATES = 20_000;
    private static final List<Pattern> PATTERNS =
            Stream.of(Kind.values()).map(kind -> Pattern.compile(kind.regex)).toList();

    private final Key key;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Token> days = new ArrayList<>();
    private final List<Token> hours = new ArrayList<>();

    private boolean on24HourClock;
    private boolean hoursCameFirst;

    /** The break before the latest clause, if that had only days. */
    private @Nullable String beforeLoneDays;

    private int line;
    private int dateCount;

    private CalendarText(Key key) {
        this.key = key;
    }

    static List<Rule> read(Key key, String text) {
        if (text.length() > MAX_CHARS) {
            throw new CalendarTextException(
                    "is longer than " + MAX_CHARS + " characters", "Put long lists of dates into an .ics file.");
        }
        CalendarText reader = new CalendarText(key);
        try {
            reader.group(reader.tokensOf(text));
        } catch (CalendarTextException e) {
            throw e.onLine(reader.line);
        }
        return reader.rules;
    }

    private List<Token> tokensOf(String written) {
        String text = written.lines()
                .map(one -> TypedText.clean(one)
                        .replaceFirst("^- ", "")
                        .replaceAll(BETWEEN_CELLS, " ")
                        .replaceAll(" (to|through|thru|until|till) ", " - "))
                .collect(Collectors.joining("\n"));
        List<Matcher> matchers =
                PATTERNS.stream().map(pattern -> pattern.matcher(text)).toList();
        List<Token> tokens = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            int index = 0;
            while (!matchers.get(index).region(at, text.length()).lookingAt()) {
                index++;
            }
            Token token = new Token(Kind.values()[index], matchers.get(index).group(), line);
            at += token.text().length();
            if (token.kind() == Kind.UNKNOWN || (token.kind() == Kind.SPAN && key == Key.CLOSED)) {
                throw unknown(token);
            } else if (token.kind() == Kind.WEEKDAYS) {
                weekdays(token);
            } else if (token.kind() == Kind.DATES && text.startsWith("/", at)) {
                throw CalendarTextException.has(token.text() + "/", "could begin a range or a list", DatesText.FIX);
            }
            on24HourClock |= token.kind() == Kind.SPAN && TimeSpanText.shows24HourClock(token.text());
            if (token.kind() != Kind.FILLER) {
                tokens.add(token);
            }
            line += (int) token.text().chars().filter(c -> c == '\n').count();
        }
        return tokens;
    }

    private CalendarTextException unknown(Token token) {
        String text = token.text();
        if (key == Key.CLOSED) {
            return CalendarTextException.has(
                    text, "is no date", key.fix + (text.contains(":") ? " A date's own hours go under special." : ""));
        }
        String hint = text.matches("[0-9]{3,4}") ? " YAML turns a lone 9:00 into the number 540." : "";
        return CalendarTextException.has(
                text, key == Key.OPEN ? "is no span of time" : "is no date or span of time", key.fix + hint);
    }

    private void group(List<Token> tokens) {
        List<Token> clause = new ArrayList<>();
        String after = ";";
        for (int i = 0; i <= tokens.size(); i++) {
            Token token = i < tokens.size() ? tokens.get(i) : new Token(Kind.BREAK, ";", line);
            Token next = i + 1 < tokens.size() ? tokens.get(i + 1) : token;
            Token previous = clause.isEmpty() ? null : clause.get(clause.size() - 1);
            if (token.kind() == Kind.DASH) {
                // Only as in "monday - closed". Any other dash is what is left of a range that was not understood.
                if (previous == null
                        || previous.kind().isHours()
                        || !next.kind().isHours()) {
                    line = token.line();
                    throw CalendarTextException.has("-", "is in no range of days, dates or times", key.fix);
                }
            } else if (token.kind() != Kind.BREAK) {
                clause.add(token);
            } else {
                if (!clause.isEmpty()) {
                    add(clause, after);
                    clause.clear();
                }
                after = token.text();
            }
        }
        endRule();
    }

    /** Adds a clause to the rule that is being read, or begins the next rule with it. */
    private void add(List<Token> clause, String after) {
        Token first = clause.get(0);
        boolean beginsWithHours = first.kind().isHours();
        boolean endsWithHours = clause.get(clause.size() - 1).kind().isHours();
        boolean onlyDays = clause.stream().noneMatch(token -> token.kind().isHours());
        boolean complete = !days.isEmpty() && !hours.isEmpty();
        boolean hoursFirst = (beginsWithHours && !endsWithHours)
                || (onlyDays && !hours.isEmpty() && hoursCameFirst && !(complete && after.equals(";")));
        if (complete && hoursFirst != hoursCameFirst) {
            // In "9-17 mon, tue, wed 10-14" and "mon 9-12, 13-17 tue, wed 9-17", tue could belong to either side.
            if (hoursCameFirst
                    ? after.equals(beforeLoneDays) && !after.equals(";")
                    : first.kind() == Kind.SPAN && after.equals(",")) {
                line = first.line();
                throw new CalendarTextException(
                        "has times both before and after their days, so it is unclear which belong together", key.fix);
            }
            endRule();
        } else if (days.isEmpty() && !beginsWithHours && !onlyDays) {
            endRule();
        }
        beforeLoneDays = onlyDays ? after : null;
        if (first.kind() == Kind.ALWAYS && clause.size() == 1 && (days.isEmpty() || complete)) {
            addToken(new Token(Kind.DAILY, first.text(), first.line()), false);
        }
        clause.forEach(token -> addToken(token, hoursFirst));
    }

    private void addToken(Token token, boolean hoursFirst) {
        if (!days.isEmpty() && !hours.isEmpty() && token.kind().isHours() == hoursFirst) {
            endRule();
        }
        if (days.isEmpty() && hours.isEmpty()) {
            hoursCameFirst = token.kind().isHours();
        }
        (token.kind().isHours() ? hours : days).add(token);
    }

    private void endRule() {
        if (days.isEmpty() && hours.isEmpty()) {
            return;
        }
        Rule rule = new Rule();
        readHours(rule);
        if (days.isEmpty()) {
            throw new CalendarTextException(
                    "has no days before "
                            + CalendarTextException.quote(hours.get(0).text()),
                    key.fix);
        }
        rule.line = line;
        readDays(rule);
        if (hours.isEmpty() && key != Key.CLOSED) {
            throw new CalendarTextException("ends without times", key.fix + " A whole day is 00:00-24:00.");
        }
        if (rule.holidays && !rule.spans.isEmpty()) {
            throw new CalendarTextException(
                    "opens on public holidays",
                    "They can only be closed, as in \"PH off\". Give a date its own hours under special.");
        }
        rules.add(rule);
        days.clear();
        hours.clear();
    }

    private void readHours(Rule rule) {
        OpenSpan before = null;
        for (Token token : hours) {
            line = token.line();
            if (token.kind() != Kind.CLOSED && key == Key.CLOSED) {
                throw unknown(token);
            }
            if ((token.kind() == Kind.CLOSED) != (hours.get(0).kind() == Kind.CLOSED)) {
                throw new CalendarTextException(
                        "has both times and 'closed' for the same days",
                        "Write only the times that are open, such as \"mon-fri 09:00-12:00, 13:00-17:00; sat closed\".");
            }
            if (token.kind() != Kind.CLOSED) {
                before = token.kind() == Kind.SPAN
                        ? TimeSpanText.read(token.text(), before, on24HourClock)
                        : OpenSpan.WHOLE_DAY;
                rule.spans.add(before);
            }
        }
        List<OpenSpan> inOrder = rule.spans.stream()
                .distinct()
                .sorted(Comparator.comparingInt(OpenSpan::from))
                .toList();
        rule.spans.clear();
        rule.spans.addAll(inOrder);
    }

    private void readDays(Rule rule) {
        for (int i = 0; i < days.size(); i++) {
            Token token = days.get(i);
            line = token.line();
            if (token.kind() == Kind.HOLIDAYS) {
                rule.holidays = true;
            } else if (token.kind() == Kind.DATES) {
                List<? extends TemporalAccessor> dates = DatesText.read(token.text());
                rule.dates.addAll(dates);
                dateCount += dates.size();
                if (dateCount > MAX_DATES) {
                    throw new CalendarTextException(
                            "names more than " + MAX_DATES + " dates", "Check the years of its ranges.");
                }
            } else if (i + 1 == days.size() || !isWeekdayOf(token, days.get(i + 1))) {
                if (key != Key.OPEN) {
                    throw CalendarTextException.has(
                            token.text(), "is no date", key.fix + " Days of the week go under open.");
                }
                rule.days.addAll(weekdays(token));
            }
        }
        if (!rule.days.isEmpty() && !rule.dates.isEmpty()) {
            throw new CalendarTextException(
                    "has dates and days of the week in one rule",
                    "Give each their own times. The week is the same all year, so a season needs a calendar of its own.");
        }
    }

    /** As in "fri, 24 dec 2027". */
    private boolean isWeekdayOf(Token weekday, Token next) {
        if (weekday.kind() != Kind.WEEKDAYS
                || next.kind() != Kind.DATES
                || weekdays(weekday).size() > 1
                || !(DatesText.read(next.text()).get(0) instanceof LocalDate date)) {
            return false;
        }
        if (!weekdays(weekday).contains(date.getDayOfWeek())) {
            throw CalendarTextException.has(
                    weekday.text() + " " + next.text(),
                    "is a " + CalendarRules.nameOf(date.getDayOfWeek()),
                    "Correct the date, or leave out the day of the week.");
        }
        return true;
    }

    private Set<DayOfWeek> weekdays(Token token) {
        if (token.kind() == Kind.DAILY) {
            return EnumSet.allOf(DayOfWeek.class);
        }
        String[] ends = token.text().split("[ .-]+", 0);
        DayOfWeek first = weekday(ends[0]);
        DayOfWeek last = weekday(ends[ends.length - 1]);
        if (ends.length > 1 && first == last) {
            throw CalendarTextException.has(
                    token.text(), "could be one day or the whole week", "Write the day once, or mon-sun.");
        }
        Set<DayOfWeek> range = EnumSet.of(last);
        for (DayOfWeek day = first; day != last; day = day.plus(1)) {
            range.add(day);
        }
        return range;
    }

    private DayOfWeek weekday(String word) {
        String beginning = word.replaceFirst("(?<=day|wed)s$", "");
        List<DayOfWeek> fitting = Stream.of(DayOfWeek.values())
                .filter(day -> day.name().toLowerCase(Locale.ROOT).startsWith(beginning))
                .toList();
        if (fitting.size() == 1) {
            return fitting.get(0);
        }
        if (key != Key.OPEN) {
            throw CalendarTextException.has(word, "is no date", key.fix);
        }
        throw CalendarTextException.has(
                word,
                word.matches("week(day|end)s?")
                        ? "is no day of the week, and differs between countries"
                        : "is no day of the week",
                "Use mon, tue, wed, thu, fri, sat and sun, or a range such as mon-fri, and leave out zones and remarks.");
    }
}
