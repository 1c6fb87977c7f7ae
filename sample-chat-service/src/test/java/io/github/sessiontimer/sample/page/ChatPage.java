package io.github.sessiontimer.sample.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;

/** The page, as a user works it. */
record ChatPage(Page tab) {

    /** Returns once the server has stored the message and set its timers. */
    void send(String side, String text) {
        assertThat(type(side, text)).isEmpty();
        assertThat(find(".pending")).hasCount(0);
        awaitWrites();
    }

    /** A refresh shows a write as soon as it is stored. Only its reply says that the timers have followed. */
    void awaitWrites() {
        // With the origin, as the page's base moves to another instance when its own has gone.
        tab.waitForFunction("""
                () => import(location.origin + '/js/current-chat.js').then(chat => chat.writesDone).then(() => true)""");
    }

    Locator type(String side, String text) {
        Locator field = field(side);
        field.fill(text);
        find("#" + side + " button").click();
        return field;
    }

    void chooseTenant(String name) {
        find("#tenants a:text-is('" + name + "')").click();
        assertThat(find("#tenants [aria-current=true]")).hasText(name);
    }

    Locator field(String side) {
        return find("#" + side + " input");
    }

    Locator refusal(String side) {
        return find("#" + side + " .refusal");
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
