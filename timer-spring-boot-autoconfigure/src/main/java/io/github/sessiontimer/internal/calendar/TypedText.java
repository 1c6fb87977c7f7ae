package io.github.sessiontimer.internal.calendar;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Takes out of typed or pasted text the differences that mean nothing in a calendar. */
final class TypedText {

    /** Spring Boot reads a .properties file as ISO-8859-1, which makes three characters of a dash or a space in UTF-8. */
    private static final Pattern MISREAD_DASH = Pattern.compile("\\xE2\\x80[\\x90-\\x95]");

    private static final Pattern MISREAD_SPACE = Pattern.compile("\\xE2\\x80[\\x80-\\x8A\\xAF]|\\xC2[\\xA0 ]");

    private TypedText() {}

    /** Returns the text in lower case, with plain dashes, single spaces, and no icons, quotes or brackets of a list. */
    static String clean(String text) {
        String decoded = MISREAD_SPACE
                .matcher(MISREAD_DASH.matcher(text).replaceAll("-"))
                .replaceAll(" ");
        return Normalizer.normalize(decoded, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\p{Cf}\\p{Co}]", "")
                .replaceAll("[\\p{Pd}\\u2212~]", "-")
                .replaceAll("[\\s\\[\\]\"'\\p{Pi}\\p{Pf}]+", " ")
                .strip();
    }
}
