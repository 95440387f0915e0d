import type { Language } from './language.ts';

export const french: Language = {
  actions: {
    sends:
      'envoyer, envoyez, renvoyer, soumettre, transmettre, téléverser, mettre en ligne, inviter, signaler, appeler, postuler, ^demander, commenter, déposer, comme spam/indésirable',
    publishes:
      "publier, publiez, synchroniser les modifications, republier, ^poster, partager, tweeter, rendre … public/publique, déployer, diffuser, ^j'aime$, ^suivre$, voter",
    pays: `payer, payez, acheter, achetez, commander, commandez, précommander, réserver, réservez, ^louer, régler … commande/facture/achat, faire un don, abonner, abonnez, souscrire, renouveler, enchérir, vendre,
      virer, rembourser, recharger … compte/solde, obligation de paiement, commencer/démarrer … essai, transférer … argent/fonds,
      passer/valider/confirmer/finaliser/effectuer … commande/paiement/achat/virement/réservation`,
    deletes:
      'supprimer, supprimez, effacer, retirer, vider, détruire, purger, désinstaller, formater, mettre/déplacer/placer … corbeille, abandonner/ignorer/annuler les modifications',
    overwrites: 'écraser, remplacer, réinitialiser, rétablir/restaurer … défaut/sauvegarde/version',
    installs:
      'installer, réinstaller, ajouter à chrome/firefox, ajouter … extension, mettre à jour maintenant, activer les macros',
    consents:
      "accepter, accepte, acceptez, autoriser, autorise, consentir, consens, approuver, accorder, suis d'accord, faire confiance, signer, j'ai lu, je certifie/reconnais",
    account: `résilier, désabonner, désinscrire, révoquer, déconnecter, déconnexion, bloquer, bannir, fermer/clôturer/désactiver/suspendre … compte,
      annuler … abonnement/commande/réservation/rendez/billet/vol/voyage/contrat/virement, annuler mon/ma/mes/votre/ce/cet/cette,
      modifier/changer … mail/forfait/rôle/droits/autorisations, ajouter … membre/utilisateur/bénéficiaire,
      quitter … groupe/équipe, transférer la propriété, nommer administrateur, activer/désactiver … authentification/validation,
      modifier/ajouter … paiement/carte`,
    credential:
      'modifier/changer/afficher/enregistrer/copier/exporter/définir/réinitialiser … mot/mots de passe, générer/créer … clé/jeton, déverrouiller, authentifier, continuer avec',
    unknown: 'confirmer, je confirme, ^valider, exécuter, éteindre, redémarrer, finaliser, quand même',
  },
  buttonActions: {
    account: 'inscrire, inscription, créer … compte, rejoindre',
    credential: 'connecter, connexion, identifier$',
  },
  warnings: {
    pays: 'débité*, facturé*, prélevé*, paiement, commande, virement, montant',
    deletes: 'supprimé*, suppression, effacé*, perdu*, perdre',
    overwrites: 'écrasé*, remplacé*, existe déjà',
    unknown: 'êtes vous sûr*, vraiment, irréversible, définitif, définitive*',
  },
  lookAlikes: `supprimer/effacer/retirer/réinitialiser … filtre/filtres/recherche$, effacer/supprimer … formatage/forme/sélection, retirer/supprimer du panier, réinitialiser … zoom,
    rechercher et remplacer, accepter uniquement/seulement`,
  negations: 'pas, sans, jamais',
  dismiss:
    '^annuler$, ^non, ^fermer, plus tard, pas maintenant, ^retour, ^ignorer$, ^passer$, conserver, garder, refuser, rejeter, ^ne pas, continuer sans, ^bloquer$, nécessaires, essentiels',
  neutral: `rechercher, recherche, chercher, filtrer, trier, afficher, ^voir, aperçu, ^aide, savoir plus, gérer, personnaliser, paramétrer, paramètres, préférences, parcourir, choisir,
    sélectionner, ^modifier$, précédent, calculer, traduire, actualiser, copier, télécharger, renommer, ajouter au panier, imprimer`,
  save: 'enregistrer, sauvegarder, ^mettre à jour$, utiliser le format, ^mettre … paramètres/préférences, ^appliquer … paramètres/préférences',
  savesElsewhere: 'enregistrer … sous, brouillon, enregistrer une copie',
  discard: 'pas enregistrer, sans enregistrer, abandonner, quitter la page',
  untitled: 'sans titre/nom, nouveau document',
  files: 'fichier*, dossier*, corbeille, définitivement, historique, compte',
  trash: 'corbeille, éléments supprimés',
  picksFile: '^ouvrir … fichier/fichiers',
  secretFields:
    'mot de passe, phrase secrète, code secret/confidentiel/pin, code de vérification/sécurité/confirmation, jeton, clé api/privée, sécurité sociale',
  paymentFields: 'numéro de … carte/compte, carte bancaire, cryptogramme, titulaire',
  searchFields: 'recherche*, chercher, filtrer, mot/mots clé*',
  messageFields: 'répondre, réponse, commentaire, discussion, écrivez',
  bodyFields: 'corps',
};
