package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.internal.model.Turns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the overview says about the groups of a timer that is behind.
 *
 * @param backlog the groups with something due, the furthest behind first
 * @param workers how many of this instance's workers each group holds for the timer
 */
record GroupFindings(List<GroupBacklog> backlog, Map<String, Integer> workers) {

    static final GroupFindings NONE = new GroupFindings(List.of(), Map.of());

    private static final int MAX_LISTED = 10;
    private static final int MAX_NAMED = 3;

    /** What would break a note's line, end its quotes, or turn the words after the name around. */
    private static final Pattern UNSAFE = Pattern.compile(
            "[\\p{Cc}\\p{Zl}\\p{Zp}\\x{61c}\\x{200e}\\x{200f}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}'\\\\]");

    /**
     * A group that a note names is listed too, so that the page has a button for it. Suspended groups are always furthest
     * behind, so they are listed beside the others and not in their place.
     */
    List<GroupReports.Behind> furthestBehind() {
        List<String> named = Stream.concat(holders().limit(MAX_NAMED), largest().flatMap(GroupBacklog::group).stream())
                .toList();
        return Stream.of(
                        whose(false).limit(MAX_LISTED),
                        whose(false)
                                .skip(MAX_LISTED)
                                .filter(each ->
                                        each.group().filter(named::contains).isPresent()),
                        whose(true))
                .flatMap(part -> part)
                .map(GroupReports.Behind::of)
                .toList();
    }

    /** Names the groups that hold the workers and the backlog. */
    List<String> causeNotes() {
        List<String> notes = new ArrayList<>();
        workersNote().ifPresent(notes::add);
        backlogNote().ifPresent(notes::add);
        return notes;
    }

    private Optional<String> workersNote() {
        List<String> holders = holders()
                .map(group -> quoted(group) + " holds " + workers.get(group))
                .toList();
        int busy = workers.values().stream().mapToInt(Integer::intValue).sum();
        return holders.isEmpty()
                ? Optional.empty()
                : Optional.of("This instance has " + counted(busy, "worker") + " in this timer's handlers: the group "
                        + firstFew(holders) + ".");
    }

    private Optional<String> backlogNote() {
        return largest()
                .flatMap(largest -> largest.group()
                        .map(group -> "The group " + quoted(group) + " has the largest backlog: "
                                + counted(largest.due(), "timeout") + "."));
    }

    Optional<String> suspensionNote(boolean ordered) {
        List<String> waiting = whose(true)
                .map(each -> quoted(each.group().orElseThrow()) + " has " + each.due() + " due")
                .toList();
        String consequence = ordered
                ? "The timer is ordered, so it waits at a suspended group's first timeout, and all later ones wait too."
                : "No instance claims a group's timeouts until it is resumed.";
        return waiting.isEmpty()
                ? Optional.empty()
                : Optional.of("The suspended group " + firstFew(waiting) + ". " + consequence);
    }

    /** Returns the groups that hold workers, the one with the most first. */
    private Stream<String> holders() {
        return workers.entrySet().stream()
                .filter(each -> !each.getKey().equals(Turns.NO_GROUP))
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getKey);
    }

    private Optional<GroupBacklog> largest() {
        return whose(false).max(Comparator.comparingLong(GroupBacklog::due));
    }

    private Stream<GroupBacklog> whose(boolean suspended) {
        return backlog.stream().filter(each -> each.suspended() == suspended);
    }

    private static String firstFew(List<String> clauses) {
        String named = clauses.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
        return clauses.size() > MAX_NAMED ? named + ", and so on for " + (clauses.size() - MAX_NAMED) + " more" : named;
    }

    private static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String quoted(String group) {
        return "'" + UNSAFE.matcher(group).replaceAll(found -> Matcher.quoteReplacement(escaped(found.group()))) + "'";
    }

    private static String escaped(String character) {
        return switch (character) {
            case "'", "\\" -> "\\" + character;
            case "\n" -> "\\n";
            default -> "\\u%04x".formatted((int) character.charAt(0));
        };
    }
}
