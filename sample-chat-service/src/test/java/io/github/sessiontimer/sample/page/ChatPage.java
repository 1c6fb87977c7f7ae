package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;

/** The page, as a user works it. */
record ChatPage(Page tab) {

    /** Returns once the server has taken the message, which is when the page clears the field. */
    void send(String side, String text) {
        assertThat(type(side, text)).isEmpty();
    }

    Locator type(String side, String text) {
        Locator field = find("#" + side + " input");
        field.fill(text);
        find("#" + side + " button").click();
        return field;
    }

    Locator state() {
        return find("#state");
    }

    Locator messages(String side) {
        return find("#" + side + " .messages p");
    }

    Locator find(String selector) {
        return tab.locator(selector);
    }
}
