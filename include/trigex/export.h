/* TX_API marks what the shared library exports; everything else is hidden. */
#ifndef TRIGEX_EXPORT_H
#define TRIGEX_EXPORT_H

#if defined(_WIN32) && defined(TX_BUILDING_DLL)
#define TX_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TX_API __attribute__((visibility("default")))
#else
#define TX_API
#endif

#endif
