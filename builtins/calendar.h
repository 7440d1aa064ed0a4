// Time values (21.4.1): milliseconds since 1970 in the proleptic Gregorian calendar, or NaN.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace shoal {

// Months count from 0, and days of the month from 1. A time is made from all but the weekday.
enum DateField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond, kMillisecond, kWeekday };
using DateFields = std::array<double, 8>;

inline constexpr double kMillisecondsPerMinute = 60'000;

// The time must be finite.
DateFields split_time(double time);
// MakeDate of MakeDay and MakeTime: fields out of range carry over.
double join_time(const DateFields& fields);
// 21.4.1.31 TimeClip
double clip_time(double time);

// The system's time zone, which the TZ variable selects.
struct Zone {
  double offset;  // Local time less UTC.
  const char* abbreviation;
};
Zone zone_at(double time);

// 21.4.1.26 UTC: of a local time that happens twice or never, it takes the offset from before the change.
double local_to_utc(double local_time);

// These take a finite time.
std::string format_iso_date(double time);
std::string format_utc_date(double time);
std::string format_local_day(double time);
std::string format_local_time(double time);

// The ISO format, those that Date writes, and the like of "March 7, 2021 3:05 PM EST" and "3/7/2021". Else NaN.
double parse_date(std::string_view text);

}  // namespace shoal
