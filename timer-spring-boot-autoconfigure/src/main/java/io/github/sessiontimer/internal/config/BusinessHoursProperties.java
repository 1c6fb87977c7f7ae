package io.github.sessiontimer.internal.config;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code session-timer.business-hours}, as IDEs show it. {@link CalendarReader} reads these keys. */
public class BusinessHoursProperties {

    /** Time zone of the opening hours and the closed dates, such as Europe/Berlin. */
    private @Nullable String zone;

    /**
     * Weekly opening hours, such as "mon-fri 09:00-17:00". 00:00-24:00 is a whole day, and 22:00-06:00 runs into the
     * next day.
     */
    private List<String> open = new ArrayList<>();

    /** Dates that are closed all day, such as 2027-01-01, 2027-12-24..2027-12-26, or Dec 25 for every year. */
    private List<String> closed = new ArrayList<>();

    /** Dates with hours of their own, such as "Dec 24 09:00-13:00". They win over everything that closes. */
    private List<String> special = new ArrayList<>();

    /** Regions whose public holidays are closed, as ISO 3166 codes such as DE-BY. Needs Jollyday. */
    private List<String> holidays = new ArrayList<>();

    /** Files in the .ics format whose all-day events are closed, such as classpath:company.ics. Needs ical4j. */
    private List<String> holidaysFile = new ArrayList<>();

    public @Nullable String getZone() {
        return zone;
    }

    public void setZone(@Nullable String zone) {
        this.zone = zone;
    }

    public List<String> getOpen() {
        return open;
    }

    public void setOpen(List<String> open) {
        this.open = open;
    }

    public List<String> getClosed() {
        return closed;
    }

    public void setClosed(List<String> closed) {
        this.closed = closed;
    }

    public List<String> getSpecial() {
        return special;
    }

    public void setSpecial(List<String> special) {
        this.special = special;
    }

    public List<String> getHolidays() {
        return holidays;
    }

    public void setHolidays(List<String> holidays) {
        this.holidays = holidays;
    }

    public List<String> getHolidaysFile() {
        return holidaysFile;
    }

    public void setHolidaysFile(List<String> holidaysFile) {
        this.holidaysFile = holidaysFile;
    }
}
