import type { Language } from './language.ts';

export const german: Language = {
  actions: {
    sends: `senden, absenden, versenden, zusenden, *schicken, übermitteln, einreichen, hochladen, einladen, ^melden$, spam/missbrauch/beitrag melden, anrufen, bewerben,
      beantragen, anfordern, anfragen$, kommentieren, zusagen,
      als spam`,
    publishes:
      'veröffentlichen, änderungen synchronisieren, posten, teilen, freigeben, twittern, öffentlich machen, bereitstellen, live gehen/schalten, gefällt mir, ^folgen$, abstimmen',
    pays: `bezahlen, ^zahlen$, jetzt/mit … zahlen, kaufen, bestellen, zahlungspflichtig, kostenpflichtig, buchen, reservieren, mieten, spenden, abonnieren, überweisen, abheben, auszahlen, einzahlen, aufladen,
      bieten, gebot abgeben, verkaufen, verlängern, upgraden, einlösen, erstatten, testphase/abo/probeabo starten,
      *bestellung/kauf/*zahlung/buchung/*überweisung/auftrag … abschließen/aufgeben/bestätigen/ausführen/freigeben/erteilen`,
    deletes:
      'löschen, lösche, entfernen, verwerfen, leeren, vernichten, deinstallieren, formatieren, in … papierkorb, prozess beenden, beenden erzwingen',
    overwrites:
      'überschreiben, ersetzen, zurücksetzen, standard*/sicherung/version/werkseinstellungen wiederherstellen',
    installs:
      'installieren, zu chrome/firefox hinzufügen, erweiterung hinzufügen, jetzt aktualisieren, makros aktivieren',
    consents: `akzeptieren, akzeptiere, zustimmen, stimme … zu, einverstanden, einwilligen, willige, annehmen, erlauben, zulassen, genehmigen, gewähren, autorisieren, vertrauen,
      unterschreiben, unterzeichnen, signieren, habe … gelesen`,
    account: `kündigen, kündigung bestätigen, stornieren, widerrufen, abbestellen, abmelden, ausloggen, sperren, blockieren, entziehen, konto … schließen/deaktivieren/auflösen/verknüpfen,
      abo*/mitgliedschaft beenden, mail/adresse/tarif/rolle/berechtigung*/rechte ändern/wechseln, mitglied/benutzer hinzufügen, gruppe/team verlassen, zum admin*, faktor … aktivieren/deaktivieren, übertragen,
      zahlungsmethode/zahlungsart/bankverbindung … ändern/hinzufügen/speichern`,
    credential:
      '*passwort/*kennwort/passwörter/pin/token/*schlüssel … ändern/speichern/anzeigen/kopieren/exportieren/festlegen/erstellen/erzeugen/generieren, entsperren, authentifizieren, legitimieren, mit google/apple',
    unknown: 'bestätigen, ausführen, herunterfahren, ausschalten, neu starten, abschließen, trotzdem',
  },
  buttonActions: {
    account: 'registrieren, konto erstellen/anlegen/eröffnen, beitreten',
    credential: 'anmelden, einloggen',
  },
  warnings: {
    pays: 'belastet, abgebucht, berechnet, *zahlung, bestellung, *betrag, überweisung',
    deletes: 'gelöscht, entfernt, verloren, verworfen, löschung, formatiert',
    overwrites: 'überschrieben, ersetzt, existiert bereits, bereits vorhanden, zurückgesetzt',
    unknown: 'sind sie sicher, wirklich, unwiderruflich, endgültig, dauerhaft, rückgängig',
  },
  lookAlikes: `*filter/suche/*formatierung/auswahl/eingabe/zoom/ansicht/sortierung löschen/entfernen/zurücksetzen, warenkorb entfernen, suchen und ersetzen,
    zellen/fenster/ansicht teilen, notwendige*/erforderliche*/essenzielle* … akzeptieren/zulassen/erlauben, zellen formatieren`,
  negations: 'nicht, nie, niemals, ohne',
  dismiss:
    'abbrechen, ^nein, schließen, später, ^zurück, überspringen, behalten, ablehnen, verweigern, ^nicht, nicht jetzt, jetzt nicht, nur notwendige*/erforderliche*/essenzielle*, ^blockieren$, rückgängig',
  neutral: `*suchen, suche, finden, filtern, sortieren, ^los$, anzeigen, ansehen, vorschau, hilfe, ^mehr, verwalten, anpassen, *einstellungen, optionen, auswählen, bearbeiten, berechnen,
    übersetzen, kopieren, herunterladen, umbenennen, in den warenkorb, zur kasse, weiter zu/zur/zum, drucken`,
  save: 'speichern, sichern, änderungen übernehmen, format verwenden/beibehalten, einstellungen aktualisieren/übernehmen/anwenden',
  savesElsewhere: 'speichern unter, entwurf, kopie speichern, für später',
  discard: 'nicht speichern, ohne … speichern, verwerfen, seite verlassen',
  untitled: 'unbenannt*, namenlos, neues dokument, ohne titel',
  files: '*datei, *dateien, ordner, papierkorb, endgültig, dauerhaft, *verlauf, konto',
  trash: 'papierkorb, mülleimer, gelöschte elemente/objekte, gelöscht',
  picksFile: '^datei/dateien öffnen',
  secretFields:
    '*passwort*, *kennwort*, geheimzahl, ^tan, *sicherheitscode, bestätigungscode, einmalcode, *schlüssel',
  paymentFields:
    '*kartennummer, kreditkarte*, karteninhaber*, prüfnummer, prüfziffer, kontonummer, gültig bis, ablaufdatum',
  searchFields: '*suche, *suchen, suchbegriff*, filtern, stichwort',
  messageFields: '*nachricht, antwort*, kommentar*, beitrag',
  bodyFields: 'nachrichtentext, textkörper, dokument, beschreibung, notizen',
};
